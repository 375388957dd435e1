"""How a test meets a design: whether a named one fits, and whose standard error it then takes."""

import numpy as np

from sigtest.analysis.catalogue import HierarchicalTest, Test, Tests
from sigtest.designs.choice import WITHIN_DATASET
from sigtest.designs.datasets import AcrossDatasets, Datasets
from sigtest.designs.design import Description, Design
from sigtest.designs.folds import Folds
from sigtest.designs.samples import Pairs
from sigtest.designs.suite import Suite
from sigtest.designs.within_dataset import PairedUnits, WithinDataset
from sigtest.errors import Keyword, Pieces, ResultsError, misfit
from sigtest.phrases import counted, shown
from sigtest.scores.scores import is_graded
from sigtest.stats.arrays import Floats


def named_test(name: str, tests: Tests) -> Test | None:
    """The test that the user has asked for; None for "auto"."""
    if name != "auto" and name not in tests:
        raise misfit("test", name, "is not a test of this method", ["auto", *tests])
    return tests.get(name)


def takes_as_suite(named: Test | None) -> bool | None:
    """Whether a named test takes several datasets as a fixed suite; None for "auto"."""
    return None if named is None else Suite in named.designs


def assumed_design(test: Test, design: Design) -> Design:
    """The design whose standard error a test takes. A named test may assume a simpler one."""
    if isinstance(design, AcrossDatasets) or test.assumes in (None, type(design)):
        return design
    assert test.assumes is not None
    return test.assumes(design.scores)


def described(design: Design, assumed: Design) -> Description:
    """The true design, with what the assumed design's standard error allows for."""
    if assumed is design:
        return design.description
    own = assumed.description
    return design.description._replace(
        allows_for_overlap=own.allows_for_overlap,
        allows_for_clusters=own.allows_for_clusters,
        allows_for_runs=own.allows_for_runs,
    )


def ignored_dependence(named: Test | None, design: Design, assumed: Design) -> str | None:
    """The note on a named test that takes units for independent which are not."""
    if named is None or named.five_by_two or type(assumed) in (type(design), design.published):
        return None
    return design.dependence_note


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


def misfit_of_five_by_two(design: Design, pairs: Pairs) -> tuple[int, str] | None:
    """The first pair that lacks five repeats of two folds, and what it has, in words."""
    assert isinstance(design, Folds)
    splits = design.splits(np.stack([pairs.x, pairs.y], axis=-1), pairs.dataset)
    units = design.scores.dataset_sizes[pairs.dataset]
    fits = (splits.folds == 2) & (splits.repeats == 5) & (units == 10)
    if fits.all():
        return None
    at = int(fits.argmin())
    return at, f"{counted(splits.repeats[at], 'repeat')} of {counted(splits.folds[at], 'fold')}"


def check_zeros_and_ones(test: Test, scores: Floats) -> None:
    if (graded := is_graded(scores)).any():
        raise ResultsError(
            Keyword("test", test.name),
            f" takes one score of 0 or 1 for each item, but one is {shown(scores[graded][0])}. "
            "Use ",
            Keyword("test", "auto"),
            ".",
        )
