"""Each algorithm's aggregate score, with its interval."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.aggregates import AGGREGATES, Aggregate
from sigtest.analysis.board_records import BoardMethod, BoardNote, Lacks, LeftOut
from sigtest.analysis.cells import notes, records, shared
from sigtest.analysis.scores import with_failures_as_worst
from sigtest.analysis.spans import board_method, check_over, why_no_interval, without_zero_width
from sigtest.analysis.study import Study
from sigtest.data import gaps
from sigtest.data.boards import Board, Boards, find_boards
from sigtest.data.pool import pool_of
from sigtest.errors import Keyword, ResultsError, check_choice
from sigtest.phrases import shown
from sigtest.stats.arrays import Bools, Ints
from sigtest.stats.means import Interval
from sigtest.stats.noise import rounded


def leaderboard(
    study: Study,
    aggregate: str | Sequence[str] = "auto",
    over: str = "auto",
    baseline: Hashable | None = None,
) -> pd.DataFrame:
    """Rows go by part, then by aggregate as listed, then from the best."""
    names = _checked(aggregate)
    check_over(over)
    study = with_failures_as_worst(study)
    code = None if baseline is None else study.code_of(baseline)
    boards = find_boards(pool_of(study.experiment), over, code)
    frames = [_Entries(study, boards, name, baseline).frame() for name in names]
    return pd.concat(frames).sort_index(kind="stable") if len(frames) > 1 else frames[0]


def _checked(aggregate: Any) -> list[str]:
    names = list(aggregate) if pd.api.types.is_list_like(aggregate) else [aggregate]
    for name in names or [names]:
        check_choice("aggregate", name, ["auto", *AGGREGATES])
    return list(dict.fromkeys(names))


class _Entries:
    """One aggregate's values for each algorithm of the lineup, filled in board by board."""

    def __init__(self, study: Study, boards: Boards, name: str, baseline: Hashable | None) -> None:
        self.study, self.boards, self.baseline = study, boards, baseline
        experiment = study.experiment
        self.part, size = experiment.lineup.part, len(experiment.lineup.part)
        self.names = [name] * experiment.parts
        if name == "auto":
            self.names = ["mean" if same else "win_rate" for same in experiment.shared_scale]
        self.values = np.full((3, size), np.nan)
        self.loss, self.n = np.full(size, np.nan), np.zeros(size, dtype=np.int64)
        self.conditions: dict[Hashable, Bools] = defaultdict(lambda: np.zeros(size, dtype=bool))
        self.methods: dict[int, BoardMethod] = {}

    def frame(self) -> pd.DataFrame:
        experiment, part = self.study.experiment, self.part
        for board in self.boards.boards:
            aggregate = AGGREGATES[self.names[board.parts[0]]]
            self.n[board.places] = board.units
            if aggregate.needs_rival and board.kind.algorithms == 1:
                self.conditions[BoardNote.NO_RIVAL][board.places] = True
            else:
                self._enter(board, aggregate)
        self.conditions[BoardNote.NO_SCORE] = ~self.boards.scored
        self.conditions[BoardNote.NO_COMMON_DATASET] = self.boards.scored & (self.n == 0)
        order = np.lexsort((rounded(self.loss), part))
        methods = (self.methods.get(at) or self._bare_method(at) for at in range(experiment.parts))
        columns: dict[str, Any] = {
            "algorithm": experiment.algorithms.take(experiment.lineup.algorithm),
            "aggregate": pd.Index(self.names).take(part),
            **dict(zip(("estimate", "ci_low", "ci_high"), self.values, strict=True)),
            "n": self.n,
            "filled": self._filled(),
            "method": shared(methods, part),
            "note": self._notes(),
        }
        return self.study.frame(part, {name: values[order] for name, values in columns.items()})

    def _enter(self, board: Board, aggregate: Aggregate) -> None:
        aggregated, kind, at = aggregate.compute(board, self.study.level), board.kind, board.places
        if aggregated.anchored and self.baseline is not None and kind.baseline < 0:
            raise ResultsError(
                Keyword("baseline", self.baseline),
                f" has no score{self.study.experiment.where(board.parts[0])}, so nothing can be "
                f"measured against {shown(self.baseline)} there. Name another.",
            )
        values, flat = without_zero_width(Interval._make(v.ravel() for v in aggregated.values))
        unknown = np.isnan(values.low) & ~flat
        self.values[:, at] = values
        self.loss[at] = -values.estimate if aggregated.higher_better else values.estimate
        over_runs = np.full(len(at), kind.over_runs)
        conditions = why_no_interval(unknown, over_runs, board.unknown_ratio)
        conditions[BoardNote.SINGLE_RUN] = board.single_run & over_runs
        if aggregated.anchored and kind.baseline >= 0:
            fixed = np.arange(len(at)) % kind.algorithms == kind.baseline
            conditions[BoardNote.BASELINE], flat = fixed, flat & ~fixed
            self._pin(at[fixed], at)
        conditions[BoardNote.NO_SPREAD] = flat
        if aggregated.note is not None:
            note, holds = aggregated.note
            conditions[note] = holds.repeat(kind.algorithms)
        for name, holds in conditions.items():
            self.conditions[name][at] = holds

        @cache
        def method(filled: int) -> BoardMethod:
            return board_method(
                self.study,
                aggregate.procedure,
                aggregated.interval,
                over_runs=kind.over_runs,
                several=kind.datasets > 1,
                filled=filled,
                higher_better=kind.higher_better,
                baseline=str(self.baseline) if aggregated.anchored and kind.baseline >= 0 else None,
                ceiling=aggregated.ceiling,
            )

        filled = self.study.experiment.filled[board.parts].tolist()
        self.methods.update(zip(board.parts.tolist(), map(method, filled), strict=True))

    def _pin(self, baselines: Ints, places: Ints) -> None:
        """A baseline's value is exact, and is shown so wherever the others have an interval."""
        self.values[1:, baselines] = np.nan
        estimate, low, _ = self.values
        bounded = ~np.isnan(low[places]).reshape(len(baselines), -1).all(axis=1)
        self.values[1:, baselines[bounded]] = estimate[baselines[bounded]]

    def _bare_method(self, part: int) -> BoardMethod:
        experiment = self.study.experiment
        return board_method(
            self.study,
            AGGREGATES[self.names[part]].procedure,
            None,
            over_runs=False,
            several=True,
            filled=int(experiment.filled[part]),
            higher_better=bool(experiment.higher_better[part]),
        )

    def _filled(self) -> Ints:
        if not self.study.experiment.filled.any():
            return np.zeros_like(self.n)
        return gaps.coverage(self.study.experiment)[1]

    def _notes(self) -> "pd.Index[Any]":
        replicate = self.study.experiment.replicate
        plain = notes(len(self.part), self.conditions).to_numpy()

        def counted(plain: tuple[object, ...], left_out: int, lacking: int) -> tuple[object, ...]:
            counts = [(left_out, LeftOut(left_out)), (lacking, Lacks(lacking, replicate))]
            return (*plain, *(note for count, note in counts if count))

        codes, distinct = pd.factorize(plain)
        return records(
            lambda code, **counts: counted(distinct[code], **counts),
            code=codes,
            left_out=self.boards.left_out[self.part],
            lacking=self.boards.lacking,
        )
