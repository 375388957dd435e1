"""Which test each pair gets and whose standard error it takes, and the refusal of a misfit."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

import numpy as np

from sigtest.analysis.catalogue import HierarchicalTest, PostHocTest, Test, Tests
from sigtest.designs.choice import WITHIN_DATASET, DatasetsUsed, choose_designs
from sigtest.designs.datasets import AcrossDatasets, Datasets
from sigtest.designs.design import Description, Design
from sigtest.designs.folds import Folds
from sigtest.designs.samples import ALL_DATASETS, Pairs
from sigtest.designs.suite import Suite
from sigtest.designs.within_dataset import PairedUnits, WithinDataset
from sigtest.errors import Keyword, Pieces, ResultsError, misfit
from sigtest.phrases import counted, shown
from sigtest.scores.part import Part
from sigtest.scores.scores import is_not_binary
from sigtest.stats.arrays import Bools, Floats, Ints, in_chunks, positions_by_key
from sigtest.stats.scales import scales_differ

Rescale = Literal["never", "t-tests", "always"]
"""The tests that ``test="auto"`` runs on relative scores, where the datasets' scales differ."""


class Rules(NamedTuple):
    """How one call of a method chooses its tests."""

    tests: Tests  # those that the method has
    named: Test | None  # the one that the user asked for; None for "auto"
    alpha: float
    rescale: Rescale
    across_datasets: str | None  # a test that "auto" always takes for a sample of datasets


class Plan(NamedTuple):
    """How some pairs, or all the algorithms of a part, are tested."""

    test: Test
    design: Design  # whose standard error the test takes
    description: Description  # of the data's design, but ``allows_for_*`` are those of the above
    relative: bool = False  # each dataset's scores were divided by its typical score
    dependence_note: str | None = None  # for a named test that ignores how the units depend


def named_test(name: str, tests: Tests) -> Test | None:
    """The test that the user has asked for; None for "auto"."""
    if name != "auto" and name not in tests:
        raise misfit("test", name, "is not a test of this method", ["auto", *tests])
    return tests.get(name)


def takes_as_suite(named: Test | None) -> bool | None:
    """Whether a named test takes several datasets as a fixed suite; None for "auto"."""
    return None if named is None else Suite in named.designs


def plan_for(test: Test, design: Design, part: Part, *, named: bool, relative: bool) -> Plan:
    """A test on a design. Within one dataset, a test may assume a simpler design than the true."""
    if relative:
        design = design.with_scores(part.relative_scores)
    if isinstance(design, AcrossDatasets) or test.assumes is None or test.assumes is type(design):
        return Plan(test, design, design.description, relative)
    assumed = test.assumes(design.scores)
    description = design.description._replace(
        allows_for_overlap=assumed.description.allows_for_overlap,
        allows_for_clusters=assumed.description.allows_for_clusters,
        allows_for_runs=assumed.description.allows_for_runs,
    )
    ignores_dependence = named and test.assumes is not design.published and not test.five_by_two
    note = design.dependence_note if ignores_dependence else None
    return Plan(test, assumed, description, dependence_note=note)


def plans_for_pairs(
    part: Part,
    within: WithinDataset,
    pairs: Pairs,
    datasets: DatasetsUsed,
    family_size: int,
    rules: Rules,
) -> Iterator[tuple[Plan, Ints]]:
    """Each plan that some of a part's pairs get, with the positions of those pairs."""
    named = rules.named
    by_dataset = pairs.dataset[0] != ALL_DATASETS
    pairs = pairs._replace(dataset=datasets.sole_dataset)

    def where(dataset: int) -> str:
        return part.where(dataset if by_dataset else None)

    for design, positions in choose_designs(within, datasets, takes_as_suite(named)):
        if named is not None and not isinstance(design, named.designs):
            only, number = datasets.sole_dataset[positions[0]], datasets.number[positions[0]]
            raise wrong_design(named, rules.tests, design, number, where(only))
        if by_dataset:
            design = within  # even where a dataset has one score, and so no design of its own
        if named is not None:
            if named.five_by_two and isinstance(design, Folds):
                _check_five_by_two(named, design, pairs.take(positions), where)
            design = design.on_common_units() if isinstance(named, PostHocTest) else design
            yield plan_for(named, design, part, named=True, relative=False), positions
            continue
        for test, chosen in _automatic_tests(design, pairs, positions, family_size, rules):
            relative = _needs_rescaling(test, design, part, pairs, chosen, rules.rescale)
            for rescaled, at in positions_by_key(relative.astype(np.int8)):
                yield plan_for(test, design, part, named=False, relative=bool(rescaled)), chosen[at]


def _automatic_tests(
    design: Design, pairs: Pairs, positions: Ints, family_size: int, rules: Rules
) -> list[tuple[Test, Ints]]:
    """The design's t-test, or its distribution-free test for the pairs that suit it."""
    if rules.across_datasets and isinstance(design, Datasets):
        return [(rules.tests[rules.across_datasets], positions)]
    t_test = rules.tests[design.t_test.name]
    if (other := rules.tests.get(design.distribution_free_test or "")) is None:
        return [(t_test, positions)]
    suits = design.suits_distribution_free_test(pairs.take(positions), family_size, rules.alpha)
    return [(t_test, positions[~suits]), (other, positions[suits])]


def _needs_rescaling(
    test: Test, design: Design, part: Part, pairs: Pairs, positions: Ints, rescale: Rescale
) -> Bools:
    """Mark those of these pairs that are to be compared on relative scores."""
    differ = np.zeros(len(positions), dtype=bool)
    wanted = rescale == "always" or (rescale == "t-tests" and test.uses_design_estimate)
    if len(positions) and wanted and isinstance(design, AcrossDatasets) and not part.shared_scale:
        ran = part.scores.ran
        for chunk in in_chunks(np.arange(len(positions)), ran.shape[1]):
            shared = ran[pairs.x[positions[chunk]]] & ran[pairs.y[positions[chunk]]]
            differ[chunk] = scales_differ(np.where(shared, part.typical_scores, np.nan))
    return differ


def wrong_design(
    test: Test, tests: Tests, design: Design, datasets: int, where: str
) -> ResultsError:
    """The refusal of a named test that does not fit the design. It offers the tests that do."""
    within = design.within if isinstance(design, AcrossDatasets) else design
    held = within.units_phrase if isinstance(within, WithinDataset) else ""
    why: Pieces
    if within is not design and within.scores.unit and isinstance(within, test.designs):
        why = [
            f" compares the {held} of one dataset, but there are {datasets} datasets{where}, "
            "which are never pooled. Add ",
            Keyword("by", "dataset"),
            ", or choose a test across datasets",
        ]
    elif not design.description.paired and any(issubclass(d, PairedUnits) for d in test.designs):
        why = [
            f" takes pairs, but the runs{where} are independent. If runs of one label share their "
            "data split, name their column with ",
            Keyword("repeat"),
        ]
    else:
        taken = [kind.units_phrase for kind in WITHIN_DATASET if issubclass(kind, test.designs)]
        wanted = " or ".join(taken) or "several datasets"
        of_one = " of one dataset" if within is design else ""
        why = [f" takes {wanted}, but the results{where} have {held}{of_one}"]
    fitting = ", ".join(name for name, other in tests.items() if _worth_offering(other, design))
    return ResultsError(Keyword("test", test.name), *why, f". Use one of: auto, {fitting}.")


def _worth_offering(test: Test, design: Design) -> bool:
    if test.five_by_two or (test.zeros_and_ones and isinstance(design, AcrossDatasets)):
        return False
    if isinstance(design, Datasets):
        if isinstance(test, HierarchicalTest):
            return isinstance(design.within, Folds)
        if Suite in test.designs:
            return bool(design.scores.unit)
    return isinstance(design, test.designs)


def _check_five_by_two(
    test: Test, design: Folds, pairs: Pairs, where: Callable[[int], str]
) -> None:
    for batch in design.batches(pairs.dataset):
        x, y, dataset = pairs.take(batch)
        splits = design.splits(np.stack([x, y], axis=-1), dataset)
        units = design.scores.dataset_sizes[dataset]
        fits = (splits.folds == 2) & (splits.repeats == 5) & (units == 10)
        if not fits.all():
            at = int(fits.argmin())
            held = f"{counted(splits.repeats[at], 'repeat')} of {counted(splits.folds[at], 'fold')}"
            raise ResultsError(
                Keyword("test", test.name),
                f" needs all 5 repeats of 2 folds, but the design{where(dataset[at])} is {held}. "
                "Use ",
                Keyword("test", "auto"),
                ".",
            )


def check_zeros_and_ones(test: Test, scores: Floats) -> None:
    if (graded := is_not_binary(scores)).any():
        raise ResultsError(
            Keyword("test", test.name),
            f" takes one score of 0 or 1 for each item, but one is {shown(scores[graded][0])}. "
            "Use ",
            Keyword("test", "auto"),
            ".",
        )
