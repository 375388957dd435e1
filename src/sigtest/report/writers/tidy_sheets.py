"""Result frames as tables with the same rows and columns, ready for a filter or a pivot table."""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.result_rows import in_words, read_each
from sigtest.display.palette import LOOKS
from sigtest.display.values import EMPTY, Value, label, number, p_value
from sigtest.report.cells import Cell, Table, cell, text_cell
from sigtest.report.pair_tables import of_all_pairs
from sigtest.report.ranked_findings import RankedFindings

_ON_THE_SCORES_SCALE = {"mean", "std", "estimate", "ci_low", "ci_high", "diff_median"} | {
    f"{side}_{moment}" for side in ("x", "y", "diff") for moment in ("mean", "std")
}
_VERDICTS = {look.name: cell(Value(look.name), verdict=v) for v, look in LOOKS.items()}


def ranking(parts: list[RankedFindings]) -> Table:
    frames = [_without_raw_averages(own.findings.ranking, own, False) for own in parts]
    return _tidy("Ranking", frames, parts, 1)


def pairs(parts: list[RankedFindings]) -> Table:
    return _tidy("Pairs", list(map(_pairs, parts)), parts, 2)


def _pairs(ranked: RankedFindings) -> pd.DataFrame:
    findings = ranked.findings
    frame = findings.pairs if findings.versus is None else findings.versus
    if _only_baseline(ranked):
        baseline = ranked.baseline or 0
        frame = frame[(ranked.pairs.x == baseline) | (ranked.pairs.y == baseline)]
    relative = read_each(frame["method"], lambda method: method.relative).astype(bool)
    return _without_raw_averages(frame, ranked, relative)


def omnibus(parts: list[RankedFindings]) -> Table:
    return _tidy("Omnibus", [own.findings.omnibus for own in parts], parts, 0)


def coverage(parts: list[RankedFindings]) -> Table:
    return _tidy("Coverage", [own.findings.coverage for own in parts], parts, 1)


def leaderboard(parts: list[RankedFindings]) -> Table:
    return _tidy("Leaderboard", [own.findings.leaderboard for own in parts], parts, 1)


def remarks(ranked: RankedFindings, sections: Collection[str]) -> list[str]:
    """Remarks on these sheets for the Summary sheet, since they have no captions of their own."""
    sentences = []
    if "ranking" in sections:
        sentences += [f"On the Ranking sheet: {caution}" for caution in of_all_pairs(ranked)]
    if "pairs" in sections and _only_baseline(ranked):
        baseline = ranked.names[ranked.baseline or 0]
        sentences.append(
            f"With so many algorithms, the Pairs sheet has only those with {baseline}."
        )
    return sentences


def _only_baseline(ranked: RankedFindings) -> bool:
    return ranked.findings.versus is None and len(ranked.shown) < len(ranked.names)


def _without_raw_averages(
    frame: pd.DataFrame, ranked: RankedFindings, relative: Any
) -> pd.DataFrame:
    """Blank the averages over datasets whose scales differ, except in the ``relative`` rows."""
    if ranked.experiment.shared_scale:
        return frame
    kept = np.broadcast_to(relative, len(frame))
    averages = [name for name in frame.columns if name in _ON_THE_SCORES_SCALE]
    return frame.assign(**{name: frame[name].where(kept) for name in averages})


def _tidy(title: str, frames: list[Any], parts: list[RankedFindings], names: int) -> Table:
    """The parts' frames, one under another and led by the parts' labels.

    ``names`` says how many of each frame's first columns hold names, which stay text.
    """
    frame = pd.concat(frames, ignore_index=True)
    frame = frame.assign(**in_words(frame))
    part_of_row = [own for own, rows in zip(parts, frames, strict=True) for _ in range(len(rows))]
    first = parts[0].experiment
    # Win rates and relative differences are shares, whatever the scores' own size.
    decimals = [own.decimals if own.experiment.shared_scale else 3 for own in part_of_row]
    columns = [
        [text_cell(own.experiment.labels[name]) for own in part_of_row] for name in first.labels
    ]
    columns += [
        list(map(text_cell, column)) if at < names else _cells(name, column, decimals, first.alpha)
        for at, (name, column) in enumerate(frame.items())
    ]
    rows = [list(row) for row in zip(*columns, strict=True)]
    header = list(map(label, [*first.labels, *frame.columns]))
    return Table(title.lower(), title, [], header, rows, labels=len(first.labels) + names)


def _cells(
    name: Hashable, column: "pd.Series[Any]", decimals: Sequence[int | None], alpha: float
) -> list[Cell]:
    values = column.tolist()
    if name == "significance":
        return [_VERDICTS.get(verdict, cell(EMPTY)) for verdict in values]
    if name in ("p_value", "p_adjusted"):
        return [cell(p_value(p, alpha, exponent=True)) for p in values]
    if name in _ON_THE_SCORES_SCALE:
        return [cell(number(value, digits)) for value, digits in zip(values, decimals, strict=True)]
    distinct = {value: _cell(value, column.dtype.kind) for value in set(values)}
    return [distinct[value] for value in values]


def _cell(value: Any, kind: str) -> Cell:
    if kind in "if":
        return cell(number(value, 0 if kind == "i" else 3))
    return cell(EMPTY) if pd.isna(value) else text_cell(value)
