"""Which test each row gets: the one that was named, if it fits, or what its design needs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from sigtest.analysis.catalogue import Menu
from sigtest.analysis.kinds import Error, Test
from sigtest.analysis.misfits import wrong_design
from sigtest.analysis.study import Study
from sigtest.data.design import LARGEST_SUITE, Design
from sigtest.data.shapes import Shapes
from sigtest.errors import misfit
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.estimates import guarded_ratio


@dataclass(frozen=True)
class Plan:
    """For each row, which is a pair or a whole part."""

    menu: Menu
    automatic: bool
    choice: Ints  # the test's place in the menu
    design: Ints
    dataset: Ints  # the lone one, else −1

    @property
    def names(self) -> list[str]:
        return list(self.menu.tests)

    def test(self, choice: int) -> Test:
        return self.menu.tests[self.names[choice]]

    def has(self, trait: Callable[[Test], bool]) -> Bools:
        return np.array([trait(test) for test in self.menu.tests.values()])[self.choice]

    def error(self, choice: int) -> Error:
        """Every automatic test takes the floor, also where it does not yet bind."""
        error = self.test(choice).error
        return Error.OWN if self.automatic and error is Error.CORRECTED else error

    def switching(self, rows: Bools, name: str) -> "Plan":
        """With another test for these rows, unless the user has named one."""
        if not self.automatic:
            return self
        return replace(self, choice=np.where(rows, self.names.index(name), self.choice))

    def floored(self, n: Ints, ratio: Floats) -> "Plan":
        """With the guarded test's name where its floor binds."""
        return self.switching(guarded_ratio(n, ratio) > ratio, self.menu.floored_folds)

    @property
    def across(self) -> Bools:
        """The rows that average over datasets."""
        return self.dataset < 0


def may_rescale(study: Study, plan: Plan) -> Bools:
    """The rows whose scores may be made relative unasked, should their scales differ."""
    return plan.across & plan.automatic & (study.options["normalize"] is None)


def make_plan(study: Study, menu: Menu, part: Ints, shapes: Shapes, many: Bools) -> Plan:
    """``many``: the rows that have enough datasets for a rank test."""
    name, within, names = study.options["test"], study.experiment.within, list(menu.tests)
    if name != "auto" and name not in names:
        raise misfit("test", name, "is not a test of this method", ["auto", *names])
    lone = (shapes.lone >= 0) & (within is not Design.DATASETS)
    if name == "auto":
        suite = shapes.replicated & (shapes.datasets <= LARGEST_SUITE)
        suite &= within in (Design.RUNS, Design.ITEMS)
    else:
        suite = np.full(len(part), Design.SUITE in menu.tests[name].designs)
        suite &= within is not Design.DATASETS
    design = np.where(lone, within, np.where(suite, Design.SUITE, Design.DATASETS))
    dataset = np.where(lone, shapes.lone, -1)
    if name != "auto":
        fits = np.array([kind in menu.tests[name].designs for kind in Design])[design]
        if not fits.all():
            row = int(fits.argmin())
            raise wrong_design(study, menu, Design(design[row]), part[row], shapes.datasets[row])
        return Plan(menu, False, np.full(len(part), names.index(name)), design, dataset)
    by_design = {
        Design.DATASETS: menu.few_datasets,
        Design.SUITE: menu.suite,
        Design.FOLDS: menu.folds,
        Design.RUNS: menu.runs,
        Design.ITEMS: menu.items,
    }
    choice = np.array([names.index(by_design[kind]) for kind in Design])[design]
    plan = Plan(menu, True, choice, design, dataset)
    return plan.switching(many & (design == Design.DATASETS), menu.many_datasets)
