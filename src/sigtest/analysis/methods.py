"""What the records and notes of pairs and of whole parts have in common."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sigtest.analysis.cells import records
from sigtest.analysis.kinds import Error
from sigtest.analysis.plan import Plan
from sigtest.analysis.records import Method, Note
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.data.experiment import Experiment
from sigtest.stats.arrays import Bools, Floats, Ints

Amend: TypeAlias = Callable[..., dict[str, Any]]
"""From a row's test and its facts, as keywords: the fields that a method adds to its record."""


def method_records(
    study: Study, plan: Plan, part: Ints, amend: Amend, **facts: NDArray[Any]
) -> "pd.Index[Any]":
    """Each row's record. The facts include its ratio, which is 0 where it plays no part."""
    experiment, options = study.experiment, study.options

    def build(choice: int, design: int, filled: int, ratio: float, **own: Any) -> Method:
        test = plan.test(choice)
        own_items = experiment.within is Design.ITEMS and test.error is Error.OWN
        fields: dict[str, Any] = {
            "test": test.named(plan.names[choice]),
            "design": Design(design),
            "replicate": experiment.replicate,
            "level": study.level,
            "preparation": experiment.preparation(filled),
            "ratio": ratio or None,
            "clustered": own_items and experiment.items.clustered,
            "over_runs": own_items and experiment.runs is not None,
            "on_ranks": test.on_ranks,
            "draws": options["draws"] if test.random else None,
            "seed": options["seed"] if test.random else None,
        }
        return Method(**fields | amend(test, **own))

    filled = experiment.filled[part]
    return records(build, choice=plan.choice, design=plan.design, filled=filled, **facts)


def untested_notes(tested: Bools, ratio: Floats, units: Ints) -> dict[Note, Bools]:
    """Why a row has no verdict."""
    unknown = np.isnan(ratio) & (units > 1)
    return {Note.TOO_FEW_SHARED: ~tested & ~unknown, Note.UNKNOWN_RATIO: unknown}


def dependence_notes(experiment: Experiment, plan: Plan, tested: Bools) -> dict[Note, Bools]:
    """Where a named test takes for independent what may not be."""
    if plan.automatic:
        return {}
    plain = tested & plan.has(
        lambda test: test.error in (Error.PLAIN, Error.UNPAIRED) and not test.five_by_two
    )
    dependent = experiment.within is Design.ITEMS and not experiment.items.independent
    return {
        Note.UNCORRECTED: plain & (plan.design == Design.FOLDS),
        Note.DEPENDENT_ITEMS: plain & (plan.design == Design.ITEMS) & dependent,
    }
