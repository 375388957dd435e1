"""Refusals of a named test that does not fit the experiment."""

from sigtest.analysis.catalogue import Menu
from sigtest.analysis.kinds import HierarchicalTest, Test
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.data.experiment import Experiment
from sigtest.data.folds import Splits
from sigtest.data.items import graded
from sigtest.errors import Keyword, Pieces, ResultsError
from sigtest.phrases import counted, shown
from sigtest.stats.arrays import Floats, Ints

_HELD = {Design.FOLDS: "folds", Design.RUNS: "independent runs", Design.ITEMS: "items"}


def wrong_design(
    study: Study, menu: Menu, design: Design, part: int, datasets: int
) -> ResultsError:
    name, experiment = study.options["test"], study.experiment
    taken, where = menu.tests[name].designs, experiment.where(part)
    why: Pieces
    if design is Design.DATASETS and experiment.within in taken - {design}:
        why = [
            f" compares the {_HELD[experiment.within]} of one dataset, but there are {datasets} "
            f"datasets{where}, which are never pooled. Add ",
            Keyword("by", "dataset"),
            ", or choose a test across datasets",
        ]
    elif design is Design.RUNS and taken & {Design.FOLDS, Design.ITEMS}:
        why = [
            f" takes pairs, but the runs{where} are independent. If runs of one label share their "
            "data split, name their column with ",
            Keyword("repeat"),
        ]
    else:
        wanted = " or ".join(_HELD[kind] for kind in _HELD if kind in taken) or "several datasets"
        held = _HELD.get(experiment.within, "one score for each dataset")
        count = "" if design is Design.DATASETS else " of one dataset"
        why = [f" takes {wanted}, but the results{where} have {held}{count}"]
    fitting = [other for other, test in menu.tests.items() if _fits(test, design, experiment)]
    return ResultsError(Keyword("test", name), *why, f". Use one of: auto, {', '.join(fitting)}.")


def _fits(test: Test, design: Design, experiment: Experiment) -> bool:
    """Whether the test is worth offering."""
    if test.five_by_two or (test.zeros_and_ones and design is not Design.ITEMS):
        return False
    if isinstance(test, HierarchicalTest) and experiment.within is not Design.FOLDS:
        return False
    suite = design is Design.DATASETS and experiment.within is not Design.DATASETS
    return design in test.designs or (suite and Design.SUITE in test.designs)


def refuse_unless_five_by_two(study: Study, part: Ints, splits: Splits, width: int) -> None:
    fits = (splits.folds == 2) & (splits.repeats == 5) & (width == 10)
    if not fits.all():
        row = int(fits.argmin())
        raise ResultsError(
            Keyword("test", study.options["test"]),
            f" needs all 5 repeats of 2 folds, but the design{study.experiment.where(part[row])} "
            f"is {counted(splits.repeats[row], 'repeat')} of {counted(splits.folds[row], 'fold')}. "
            "Use ",
            Keyword("test", "auto"),
            ".",
        )


def refuse_unless_zeros_and_ones(study: Study, *tables: Floats) -> None:
    for scores in tables:
        if (other := graded(scores)).any():
            raise ResultsError(
                Keyword("test", study.options["test"]),
                f" takes one score of 0 or 1 for each item, but one is {shown(scores[other][0])}. "
                "Use ",
                Keyword("test", "auto"),
                ".",
            )
