"""What the matrix plot says: verdicts, means, and the texts that its cells could hold."""

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from sigtest.analysis.findings import Experiment, Findings
from sigtest.analysis.pairs.matrix import square
from sigtest.display import prose
from sigtest.display.palette import LOOKS
from sigtest.display.values import decimals_for, enumerated, number, p_phrase, p_value, record
from sigtest.phrases import counted
from sigtest.plots import captions
from sigtest.stats.arrays import Floats

_MOST_WRITTEN = 400  # cells


class Cells(NamedTuple):
    texts: dict[tuple[int, int], str]  # by row and column
    holds: list[str]  # besides the p-value

    @property
    def lines(self) -> int:
        return max((text.count("\n") + 1 for text in self.texts.values()), default=0)


@dataclass(frozen=True)
class Grid:
    experiment: Experiment
    pairs: pd.DataFrame
    rows: list[Hashable]
    columns: list[Hashable]
    verdicts: Floats  # 1, 0 and −1; NaN on the diagonal and where a pair was not tested
    mean_title: str
    uneven: bool  # the means are of different units, so they may go against the verdicts
    row_means: list[str]
    column_means: list[str]  # empty where the rows have them all

    def caption(self, cells: Cells) -> list[str]:
        sentences = [
            f"Row against column ({captions.measure_name(self.experiment)}): "
            "blue ▲ significantly better, orange ▼ significantly worse, grey a tie."
        ]
        if cells.texts:
            sentences.append(f"Each cell has {enumerated([*cells.holds, 'the adjusted p'])}.")
        if self.uneven:
            sentences.append(f"Means are over each one's own {prose.unit(self.experiment)}s.")
        return [*sentences, captions.describe_tests(self.pairs)]

    def notices(self, *, named: bool) -> list[str]:
        notices = []
        if not named:
            notices.append("Not all names fit.")
            if self.rows == self.columns:
                notices.append("Columns are in the rows' order.")
        on_both = len(set(self.rows) & set(self.columns))
        if untested := int(np.isnan(self.verdicts).sum()) - on_both:
            notices.append(f"Not tested: {counted(untested, 'blank cell')}.")
        return notices

    def ways_to_fill(self) -> Iterator[Cells]:
        """From the fullest cells to the barest."""
        if self.verdicts.size > _MOST_WRITTEN:
            return
        difference, wins, ties, losses, p = (
            self._square(name) for name in ("diff_mean", "wins", "ties", "losses", "p_adjusted")
        )
        relative, level = (
            all(method.relative for method in self.pairs["method"]),
            self.experiment.alpha,
        )
        # A mean difference over datasets on different scales says little.
        decimals, with_mean = _two_digits(difference), self.experiment.shared_scale or relative
        full, narrow, least = {}, {}, {}
        for row, column in np.argwhere(~np.isnan(self.verdicts)).tolist():
            at = row, column
            mark, tally = LOOKS[int(self.verdicts[at])].mark, record(wins[at], ties[at], losses[at])
            mean = _signed(difference[at], decimals) if with_mean else ""
            bare_p = _less_zero(p_value(p[at], level).text)
            full[at] = f"{mean} {mark}".strip() + f"\n{tally}\n{p_phrase(p[at], level)}"
            narrow[at] = f"{mark}\n{_less_zero(mean) or tally}\n{bare_p}"
            least[at] = f"{mark}\n{bare_p}"

        tally = f"wins/ties/losses over {prose.tallied(self.experiment)}"
        mean = "the mean relative difference" if relative else "the mean difference"
        yield Cells(full, [mean, tally] if with_mean else [tally])
        yield Cells(narrow, [mean] if with_mean else [tally])
        yield Cells(least, [])

    def _square(self, value: str) -> Floats:
        order = list(dict.fromkeys([*self.rows, *self.columns]))
        cells = square(self.pairs, value, order)
        return cells[: len(self.rows), [order.index(name) for name in self.columns]]


def grid_of(
    findings: Findings, rows: Sequence[Hashable] | None, columns: Sequence[Hashable] | None
) -> Grid:
    experiment, ranking = findings.experiment, findings.ranking
    order = ranking["algorithm"].tolist()
    down, across = ([order.index(name) for name in side or order] for side in (rows, columns))
    # A raw average over datasets on different scales says little.
    values = ranking["mean" if experiment.shared_scale else "mean_rank"].to_numpy()
    decimals = decimals_for(values) if experiment.shared_scale else 2
    means = [_number_text(value, decimals) for value in values]
    return Grid(
        experiment=experiment,
        pairs=findings.pairs,
        rows=[order[at] for at in down],
        columns=[order[at] for at in across],
        verdicts=square(findings.pairs, "verdict", order)[np.ix_(down, across)],
        mean_title="Mean" if experiment.shared_scale else "Mean\nrank",
        uneven=experiment.shared_scale
        and experiment.design.paired
        and ranking["n"].iloc[down + across].nunique() > 1,
        row_means=[means[at] for at in down],
        column_means=[] if set(across) <= set(down) else [means[at] for at in across],
    )


def _signed(difference: float, decimals: int | None) -> str:
    """One too small for the others' decimals is 0, as an exponent would widen every cell."""
    shown = difference if decimals is None else round(difference, decimals)
    return _number_text(shown, decimals, signed=True)


def _less_zero(text: str) -> str:
    """<.001 for <0.001."""
    return re.sub(r"(?<!\d)0\.", ".", text)


def _two_digits(differences: Floats) -> int | None:
    """The decimals that show two digits of a typical difference."""
    decimals = decimals_for(differences.ravel())
    return None if decimals is None else max(decimals - 2, 0)


def _number_text(value: float, decimals: int | None, *, signed: bool = False) -> str:
    """Format a number with a true minus sign."""
    return number(value, decimals, signed=signed).text.replace("-", "−")
