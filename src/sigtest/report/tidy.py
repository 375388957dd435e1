"""Result frames as tables with the same rows and columns, ready for a filter or a pivot table."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.cells import each
from sigtest.display.palette import LOOKS
from sigtest.display.values import EMPTY, Value, label, number, p_value
from sigtest.report.content import Cell, Table, cell, text_cell
from sigtest.report.pair_tables import of_all_pairs
from sigtest.report.standing import Standing
from sigtest.report.wording import worded

_ON_THE_SCORES_SCALE = {"mean", "std", "estimate", "ci_low", "ci_high", "diff_median"} | {
    f"{side}_{moment}" for side in ("x", "y", "diff") for moment in ("mean", "std")
}
_VERDICTS = {look.name: cell(Value(look.name), verdict=v) for v, look in LOOKS.items()}


def ranking(standings: list[Standing]) -> Table:
    frame = standings[0].findings.ranking
    return _tidy("Ranking", _without_raw_averages(frame, standings, False), standings, 1)


def pairs(standings: list[Standing]) -> Table:
    findings = standings[0].findings
    frame = findings.pairs if findings.versus is None else findings.versus
    if crowded := [part for part in standings if _only_baseline(part)]:
        kept, starts = np.ones(len(frame), bool), frame.index.searchsorted(range(len(standings)))
        for part in crowded:
            own, base = part.pairs, part.baseline or 0
            kept[starts[part.number] :][: len(own)] = (own.x == base) | (own.y == base)
        frame = frame[kept]
    relative = each(frame["method"], lambda method: method.relative).astype(bool)
    return _tidy("Pairs", _without_raw_averages(frame, standings, relative), standings, 2)


def omnibus(standings: list[Standing]) -> Table:
    return _tidy("Omnibus", standings[0].findings.omnibus, standings, 0)


def coverage(standings: list[Standing]) -> Table:
    return _tidy("Coverage", standings[0].findings.coverage, standings, 1)


def leaderboard(standings: list[Standing]) -> Table:
    return _tidy("Leaderboard", standings[0].findings.leaderboard, standings, 1)


def remarks(standing: Standing, sections: Collection[str]) -> list[str]:
    """What these tables have no caption to say."""
    sentences = []
    if "ranking" in sections:
        sentences += [f"On the Ranking sheet: {caution}" for caution in of_all_pairs(standing)]
    if "pairs" in sections and _only_baseline(standing):
        baseline = standing.names[standing.baseline or 0]
        sentences.append(
            f"With so many algorithms, the Pairs sheet has only those with {baseline}."
        )
    return sentences


def _only_baseline(standing: Standing) -> bool:
    return standing.findings.versus is None and len(standing.shown) < len(standing.names)


def _without_raw_averages(
    frame: pd.DataFrame, standings: list[Standing], relative: Any
) -> pd.DataFrame:
    shown = np.array([standing.part.shared_scale for standing in standings])[frame.index] | relative
    averages = [name for name in frame.columns if name in _ON_THE_SCORES_SCALE]
    return frame.assign(**{name: frame[name].where(shown) for name in averages})


def _tidy(title: str, frame: pd.DataFrame | None, standings: list[Standing], names: int) -> Table:
    """After the parts' labels come so many columns of ``names``, which are text."""
    assert frame is not None
    part = standings[0].part
    labels = len(part.labels) + names
    # Win rates and relative differences are shares, whatever the scores' own size.
    by_part = [own.decimals if own.part.shared_scale else 3 for own in standings]
    decimals = [by_part[number] for number in frame.index]
    columns = [
        list(map(text_cell, column)) if at < labels else _cells(name, column, decimals, part.level)
        for at, (name, column) in enumerate(worded(frame).items())
    ]
    rows = [list(row) for row in zip(*columns, strict=True)]
    return Table(title.lower(), title, [], list(map(label, frame.columns)), rows, labels=labels)


def _cells(
    name: Hashable, column: "pd.Series[Any]", decimals: Sequence[int | None], level: float
) -> list[Cell]:
    values = column.tolist()
    if name == "significance":
        return [_VERDICTS.get(verdict, cell(EMPTY)) for verdict in values]
    if name in ("p_value", "p_adjusted"):
        return [cell(p_value(p, level, exponent=True)) for p in values]
    if name in _ON_THE_SCORES_SCALE:
        return [cell(number(value, digits)) for value, digits in zip(values, decimals, strict=True)]
    distinct = {value: _cell(value, column.dtype.kind) for value in set(values)}
    return [distinct[value] for value in values]


def _cell(value: Any, kind: str) -> Cell:
    if kind in "if":
        return cell(number(value, 0 if kind == "i" else 3))
    return cell(EMPTY) if pd.isna(value) else text_cell(value)
