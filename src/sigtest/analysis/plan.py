"""Which test each part gets, whether it fits the design, and how to say what was done."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from sigtest.analysis.catalogue import COUNTERPARTS, MANY_DATASETS, Context, Test, misfit
from sigtest.analysis.study import Study
from sigtest.errors import ResultsError
from sigtest.phrases import counted
from sigtest.stats.arrays import Bools, Floats, Ints, Tick

PROGRESS_AFTER_SECONDS = 2.0


class Auto(NamedTuple):
    """What ``test="auto"`` means for each design."""

    folds: str
    few_datasets: str
    many_datasets: str


@dataclass(frozen=True)
class Plan:
    study: Study
    names: list[str]
    tests: list[Test]
    choice: Ints  # each part's place in those lists
    ratio: Floats  # 0 for a test that is not corrected; NaN where it is unknown

    def has(self, trait: Callable[[Test], bool]) -> Bools:
        return np.array([trait(test) for test in self.tests])[self.choice]

    def uncorrected_folds(self) -> Bools:
        return self.study.units.on_folds & ~self.has(lambda t: t.corrected or t.five_by_two)

    def context(self, part: Ints, tick: Tick = lambda _: None) -> Context:
        options = self.study.options
        return Context(self.ratio[part], options.draws, options.seed, tick, options.tie_correction)

    def lacks_ratio(self) -> Bools:
        """The parts that could be tested if their ratio were known."""
        lacking: Bools = np.isnan(self.ratio) & (self.study.units.size > 1)
        return lacking

    def refuse_unknown_ratio(self, parts: Ints) -> None:
        unknown = self.lacks_ratio()
        if unknown[parts].any():
            raise self._unknown_ratio(int(parts[np.argmax(unknown[parts])]))

    def _unknown_ratio(self, part: int) -> ResultsError:
        study = self.study
        folds, runs = study.design.folds[part], study.units.size[part]
        found = (
            f"{runs} folds and no repeat column, which could be repeated cross-validation, "
            "resamples or seeds"
            if folds > 1
            else f"{runs} repeats and no folds"
        )
        omnibus = " (rm_anova for the omnibus test)" if self.tests[0].omnibus else ""
        return ResultsError(
            f"The test/train ratio is unknown{study.where(part)}: there are {found}. A wrong guess "
            "finds differences that are not there. Name the column of repeats with repeat=, give "
            f'the sizes of one round with n_train= and n_test=, or use test="t"{omnibus} if the '
            "runs are independent."
        )

    def openings(self) -> list[str]:
        """For each part, the start of its method phrase: the test, the unit and any ratio."""
        on_folds = self.study.units.on_folds.tolist()
        facts = list(
            zip(self.choice.tolist(), on_folds, map(str, self.ratio.tolist()), strict=True)
        )
        phrases = {fact: self._opening(*fact) for fact in set(facts)}
        return [phrases[fact] for fact in facts]

    def _opening(self, choice: int, on_folds: bool, ratio: str) -> str:
        test, options = self.tests[choice], self.study.options
        phrase = f"{test.title[0].upper()}{test.title[1:]} on "
        phrase += "folds" if on_folds else "dataset means"
        if test.corrected:
            phrase += f", test/train ratio {'unknown' if ratio == 'nan' else f'{float(ratio):.4g}'}"
        if test.corrects_ties:
            phrase += ", tie-corrected" if options.tie_correction else ", no tie correction"
        if test.random:
            exact = "exact or " if test.pair else ""
            phrase += f", {exact}{options.draws:,} draws with seed {options.seed}"
        return phrase

    @contextmanager
    def progress(self, rows: int) -> Iterator[Tick]:
        """A bar that shows itself only once Monte Carlo work has run for a while."""
        if not self.has(lambda test: test.random).any():
            yield lambda _: None
            return
        from tqdm import tqdm

        shape = "Sampling: {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
        with tqdm(total=rows, delay=PROGRESS_AFTER_SECONDS, leave=False, bar_format=shape) as bar:
            yield lambda done: bar.update(min(done, rows - bar.n))


def make_plan(study: Study, tests: Mapping[str, Test], auto: Auto) -> Plan:
    """Give each part its test, or refuse one that does not fit."""
    name, units = requested_test(study, tests), study.units
    if name == "auto":
        names = list(auto)
        choice = (units.datasets > 1).astype(np.int64) + (units.datasets >= MANY_DATASETS)
    else:
        names, choice = [name], np.zeros(len(units.datasets), dtype=np.int64)
        _refuse_misfit(study, tests, name)
    chosen = [tests[name] for name in names]
    corrected = np.array([test.corrected for test in chosen])[choice]
    sized = study.options.n_train is not None or study.options.n_test is not None
    ratio = np.where(corrected, study.design.ratio if sized or corrected.any() else 0.0, 0.0)
    return Plan(study, names, chosen, choice, ratio)


def requested_test(study: Study, tests: Mapping[str, Test]) -> str:
    name = study.options.test
    if name == "auto" or (isinstance(name, str) and name in tests):
        return name
    if not study.test_is_default:
        raise misfit("test", name, "is not a test of this method", ["auto", *tests])
    return next((other for other in COUNTERPARTS.get(name, ()) if other in tests), "auto")


def _refuse_misfit(study: Study, tests: Mapping[str, Test], name: str) -> None:
    test, units = tests[name], study.units
    if (test.corrected or test.five_by_two) and not units.on_folds.all():
        part = int(np.argmin(units.on_folds))
        why = (
            f"compares the folds of one dataset, but there are {units.datasets[part]} datasets"
            f'{study.where(part)}, whose folds are never pooled. Add by="dataset", or choose a '
            "test across datasets"
        )
        fitting = [n for n, other in tests.items() if not (other.corrected or other.five_by_two)]
        raise misfit("test", name, why, ["auto", *fitting])
    if test.five_by_two:
        folds, repeats, _ = study.design
        fits = (folds == 2) & (repeats == 5) & (units.size == 10)
        if not fits.all():
            part = int(np.argmin(fits))
            why = (
                f"needs all 5 repeats of 2 folds, but the design{study.where(part)} is "
                f"{counted(repeats[part], 'repeat')} of {counted(folds[part], 'fold')}"
            )
            fitting = [n for n, other in tests.items() if not other.five_by_two]
            raise misfit("test", name, why, ["auto", *fitting])
