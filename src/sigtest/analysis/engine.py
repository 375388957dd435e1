"""The one loop behind comparisons, Bayesian tests, equivalence and power.

It plans each pair's test, gathers the evidence in batches of one shape, and hands each batch to
the method's own function.
"""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigtest.analysis import evidence, misfits
from sigtest.analysis.catalogue import Menu
from sigtest.analysis.evidence import Evidence
from sigtest.analysis.examined import Columns, Examined
from sigtest.analysis.kinds import Context, Error, PostHocTest, Test
from sigtest.analysis.pairs import Pairs
from sigtest.analysis.plan import Plan, make_plan, may_rescale
from sigtest.analysis.progress import progress
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.data.experiment import Experiment
from sigtest.data.shapes import scales_differ, shapes_of_pairs, shapes_of_parts
from sigtest.data.units import Units
from sigtest.stats.arrays import Bools, Ints, batches, in_chunks
from sigtest.stats.differences import Differences
from sigtest.stats.signed_rank import smallest_sign_flip_p
from sigtest.stats.verdicts import significant


class Batch(NamedTuple):
    experiment: Experiment
    test: Test
    design: Design
    evidence: Evidence
    context: Context


class Request(NamedTuple):
    """What a method asks of the engine."""

    menu: Menu
    measure: Callable[[Batch], Mapping[str, NDArray[Any]]]
    # Of each row, from the rows that can be tested: how many comparisons its p must survive.
    family: Callable[[Bools], Ints | int] = lambda _: 1
    # The rows that go to relative scores where scales differ. By default, none.
    rescales: Callable[[Test], bool] = lambda _: False
    side: int = 0


def examine(study: Study, pairs: Pairs, request: Request) -> Examined:
    experiment, named = study.experiment, request.menu.tests.get(study.options["test"])
    if pairs.named and not isinstance(named, PostHocTest):
        experiment = experiment.for_pair(*pairs.named)
        study = Study(experiment, study.options)
    experiment.check_keys_meet(None if isinstance(named, PostHocTest) else pairs.named)
    plan = _plan(study, pairs, request)
    relative = may_rescale(study, plan) & plan.has(request.rescales)
    if len(rows := np.flatnonzero(relative)):
        relative[rows] = scales_differ(experiment, *pairs.take(rows)[:3])
    columns = _run(study, pairs, plan, relative, request)
    return Examined(
        study, pairs, plan.floored(columns["units"], columns["ratio"]), relative, columns
    )


def units_for(
    experiment: Experiment, test: Test | None, *, across: bool, relative: bool = False
) -> Units:
    units = experiment.replicates
    if across:
        units = experiment.relative_means if relative else experiment.means
    return units.shared_by_all(complete=True) if isinstance(test, PostHocTest) else units


def _plan(study: Study, pairs: Pairs, request: Request) -> Plan:
    experiment, menu = study.experiment, request.menu
    if isinstance(menu.tests.get(study.options["test"]), PostHocTest):
        shapes = shapes_of_parts(experiment).take(pairs.part)
    else:
        shapes = shapes_of_pairs(experiment, pairs.part, pairs.x, pairs.y)
    family = request.family((shapes.datasets > 1) | ((shapes.lone >= 0) & (shapes.datasets > 0)))
    reachable = significant(family * smallest_sign_flip_p(shapes.datasets), study.level)
    plan = make_plan(study, menu, pairs.part, shapes, reachable)
    binary = plan.design == Design.ITEMS
    for side in (pairs.x, pairs.y) if binary.any() else ():
        binary &= experiment.items.right_or_wrong(plan.dataset, side)
    return plan.switching(binary, menu.zeros_and_ones)


def _run(study: Study, pairs: Pairs, plan: Plan, relative: Bools, request: Request) -> Columns:
    experiment, options, total = study.experiment, study.options, len(pairs.part)
    columns: Columns = {}
    sampling = bool(plan.has(lambda test: test.random).any())
    with progress(total, sampling=sampling) as tick, np.errstate(divide="ignore", invalid="ignore"):
        context = Context(request.side, options["draws"], options["seed"], tick)
        for _, alike in batches((plan.choice * len(Design) + plan.design) * 2 + relative):
            choice, design = plan.choice[alike[0]], Design(plan.design[alike[0]])
            test, across = plan.test(choice), plan.across[alike[0]]
            units = units_for(experiment, test, across=across, relative=relative[alike[0]])
            group = pairs.part if across else plan.dataset
            for size, same_size in batches(units.size[group[alike]]):
                for rows in in_chunks(alike[same_size], size):
                    gathered = _gather(
                        study, units, group[rows], pairs.take(rows), design, plan.error(choice)
                    )
                    _check_fit(study, test, gathered, group[rows])
                    measured = request.measure(Batch(experiment, test, design, gathered, context))
                    for name, values in {**_basics(gathered), **measured}.items():
                        if name not in columns:
                            columns[name] = np.zeros((total, *values.shape[1:]), values.dtype)
                        columns[name][rows] = values
    return columns


def _gather(
    study: Study, units: Units, group: Ints, pairs: Pairs, design: Design, error: Error
) -> Evidence:
    if design is Design.SUITE:
        return evidence.suite(study.experiment, units, pairs)
    if error is Error.PLAIN:
        return evidence.independent(units, group, pairs)
    return evidence.within(study.experiment, group, pairs, error)


def _check_fit(study: Study, test: Test, gathered: Evidence, group: Ints) -> None:
    pairs, matched = gathered.pairs, gathered.matched
    if test.five_by_two:
        splits = study.experiment.folds.of_pairs(group, pairs.x, pairs.y)
        misfits.refuse_unless_five_by_two(study, pairs.part, splits, matched.x.shape[-1])
    if test.zeros_and_ones and study.options["test"] != "auto":
        misfits.refuse_unless_zeros_and_ones(study, matched.x, matched.y)


def _basics(gathered: Evidence) -> Columns:
    sides = gathered.sides
    return {
        "units": sides.n if isinstance(sides, Differences) else gathered.estimate.draws,
        "dropped": gathered.matched.dropped,
        "error": gathered.estimate.error,
        "ratio": gathered.ratio,
        "assumed_folds": gathered.assumed_folds,
    }
