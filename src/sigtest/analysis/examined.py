"""What the engine gives back, and the rows that are made of it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sigtest.analysis.cells import notes, shared
from sigtest.analysis.methods import Amend, dependence_notes, method_records, untested_notes
from sigtest.analysis.pairs import Pairs
from sigtest.analysis.plan import Plan
from sigtest.analysis.records import Note
from sigtest.analysis.study import Study
from sigtest.data.design import Design
from sigtest.stats.arrays import Bools

Columns: TypeAlias = dict[str, NDArray[Any]]


@dataclass(frozen=True)
class Examined:
    """The method's own columns, and: units, dropped, error, ratio and assumed_folds."""

    study: Study
    pairs: Pairs
    plan: Plan
    relative: Bools
    columns: Columns

    @property
    def tested(self) -> Bools:
        return ~np.isnan(self.columns["error"])

    def frame(
        self,
        columns: Mapping[str, Any],
        method: "pd.Index[Any]",
        conditions: Mapping[Note, Bools],
    ) -> pd.DataFrame:
        """The pairs' labels, these columns, and how each row was got."""
        described = {
            "test": shared(self.plan.names, self.plan.choice),
            "method": method,
            "note": notes(len(method), {**conditions, **self.common_notes()}),
        }
        return self.study.frame(
            self.pairs.part, {**self.pairs.labels(self.study), **columns, **described}
        )

    def methods(self, amend: Amend, **facts: NDArray[Any]) -> "pd.Index[Any]":
        """Each row's record."""
        facts |= {name: self.columns[name] for name in ("ratio", "assumed_folds")}
        return method_records(
            self.study, self.plan, self.pairs.part, amend, relative=self.relative, **facts
        )

    def mixed_scales(self) -> dict[Note, Bools]:
        """For a method that takes an amount, and so cannot rescale by itself."""
        mixed = self.tested & self.plan.across & (self.study.options["normalize"] is None)
        if mixed.any():
            mixed &= ~self.study.experiment.shared_scale[self.pairs.part]
        return {Note.MIXED_SCALES: mixed}

    def common_notes(self) -> dict[Note, Bools]:
        experiment, pairs, plan = self.study.experiment, self.pairs, self.plan
        tested = self.tested
        single = np.zeros_like(tested)
        if experiment.runs is not None:
            rows = np.flatnonzero(plan.design == Design.ITEMS)
            x, y = (
                experiment.items.runs(plan.dataset[rows], side[rows]) for side in (pairs.x, pairs.y)
            )
            single[rows] = (x.n > 1) != (y.n > 1)
        return {
            **untested_notes(tested, self.columns["ratio"], self.columns["units"]),
            Note.NO_VARIANCE: tested & (self.columns["error"] == 0),
            Note.SINGLE_RUN: tested & single,
            **dependence_notes(experiment, plan, tested),
        }
