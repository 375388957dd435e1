"""The tables of a report or a notebook, built once for all formats."""

import numpy as np
import pandas as pd

from sigtest.analysis.dataset_tables import DatasetTable
from sigtest.analysis.standings import Part, Standing
from sigtest.present import prose
from sigtest.present.content import Cell, Table, cell, text_cell
from sigtest.present.palette import LOOKS
from sigtest.present.values import (
    EMPTY,
    Value,
    decimals_for,
    label,
    number,
    p_phrase,
    p_value,
    record,
    row_decimals,
)


def score_decimals(standing: Standing) -> int | None:
    return decimals_for(standing.ranking["mean"].to_numpy(), standing.square.diff_mean)


def ranking(standing: Standing) -> Table:
    decimals, unit, found = score_decimals(standing), standing.part.unit, standing.ranking
    names = ["algorithm", "mean_rank", "mean", "std", "n", "wins", "ties", "losses", "groups"]
    rows = [
        [
            text_cell(algorithm),
            cell(number(rank, 2)),
            cell(number(mean, decimals), number(std, decimals)),
            cell(number(n, 0)),
            text_cell(record(*verdicts)),
            text_cell(
                groups
                if groups.count(",") < 4
                else "–".join(groups.split(",")[:: groups.count(",")])
            ),
        ]
        for algorithm, rank, mean, std, n, *verdicts, groups in zip(
            *(found[name] for name in names), strict=True
        )
    ]
    caption = [
        f"Best first, by mean rank over the {unit}s.",
        "W/T/L counts the rivals that an algorithm significantly beats, ties with and loses to.",
        "No two that share a letter were found to differ.",
    ]
    header = ["Algorithm", "Mean rank", "Mean ± sd", f"{unit.capitalize()}s", "W/T/L", "Groups"]
    return Table("Ranking", caption, header, rows)


def pairs(standing: Standing, only: int | None = None) -> Table:
    """Every pair with the better ranked as x, or ``only`` those against the one in this place."""
    square, names, part = standing.square, standing.algorithms, standing.part
    decimals, k = score_decimals(standing), len(names)
    if only is None:
        places = [(x, y) for x in range(k) for y in range(x + 1, k)]
    else:
        places = [(x, only) for x in range(k) if x != only]
    rows = []
    for at in places:
        verdict = square.verdict[at]
        ends = [number(end[at], decimals).text for end in (square.ci_low, square.ci_high)]
        rows.append(
            [
                *(text_cell(names[place]) for place in at),
                cell(
                    Value("untested" if np.isnan(verdict) else LOOKS[int(verdict)].name),
                    verdict=verdict,
                ),
                cell(number(square.diff_mean[at], decimals, signed=True)),
                text_cell(" to ".join(ends) if all(ends) else ""),
                text_cell(record(square.wins[at], square.ties[at], square.losses[at])),
                cell(p_value(square.p_adjusted[at], part.level)),
            ]
        )
    caption = [
        (
            f"Verdicts are for x, and W/T/L counts the {part.unit}s on which it is better, "
            "level and worse."
        ),
        "The interval is the t interval of the mean difference, with no adjustment.",
    ]
    header = [
        "x",
        "y",
        "Verdict",
        "x - y",
        f"{prose.percent(1 - part.level)} interval",
        "W/T/L",
        "Adj. p",
    ]
    title = "Pairs" if only is None else f"Pairs with {label(names[only])}"
    return Table(title, caption, header, rows, labels=2)


def matrix(standing: Standing) -> Table:
    square, names, part = standing.square, standing.algorithms, standing.part
    decimals = score_decimals(standing)

    def entry(at: tuple[int, int]) -> Cell:
        if np.isnan(square.verdict[at]):
            return cell(EMPTY if at[0] == at[1] else Value("untested"))
        p = square.p_adjusted[at]
        return cell(
            number(square.diff_mean[at], decimals, signed=True),
            Value(record(square.wins[at], square.ties[at], square.losses[at])),
            p_value(p, part.level)._replace(text=p_phrase(p, part.level)),
            verdict=square.verdict[at],
        )

    rows = [
        [text_cell(name), *(entry((x, y)) for y in range(len(names)))]
        for x, name in enumerate(names)
    ]
    caption = [
        f"Row against column: the mean difference in {prose.measure(part)}, wins/ties/losses over "
        f"the {part.unit}s, and the adjusted p.",
        "▲ marks a row that is significantly better, ▼ significantly worse.",
    ]
    lines = ("Mean difference", "Wins/ties/losses", "Adjusted p")
    return Table("Matrix", caption, ["", *map(label, names)], rows, stacked=lines)


def verdict_grid(standing: Standing) -> Table:
    """The matrix at its narrowest, for a terminal."""
    signs = {1.0: "W", 0.0: ".", -1.0: "L"}
    width = len(str(len(standing.codes)))
    rows = [
        [
            text_cell(f"{x + 1:>{width}} {name}"),
            *(
                text_cell("" if x == y else signs.get(verdict, "?"))
                for y, verdict in enumerate(row)
            ),
        ]
        for x, (name, row) in enumerate(
            zip(standing.algorithms, standing.square.verdict.tolist(), strict=True)
        )
    ]
    caption = [
        "Row against column: W significantly better, L significantly worse, . a tie, ? untested."
    ]
    return Table("Matrix", caption, ["", *(str(y + 1) for y in range(len(rows)))], rows)


def per_dataset(found: DatasetTable) -> Table:
    standing, names = found.standing, found.standing.algorithms
    rows = []
    for row, dataset in enumerate(found.datasets):
        columns = (
            table[row].tolist() for table in (found.mean, found.std, found.verdict, found.best)
        )
        cells = [
            cell(
                number(mean, decimals), number(std, decimals), verdict=verdict or np.nan, bold=best
            )
            for decimals, mean, std, verdict, best in zip(
                row_decimals(found.mean[row]), *columns, strict=True
            )
        ]
        rows.append([text_cell(dataset), *cells])

    footer, square = [], standing.square
    if found.baseline in names:
        base = names.index(found.baseline)
        records = {
            "W/T/L by mean": [table[:, base] for table in (square.wins, square.ties, square.losses)]
        }
        if found.tests:
            records["W/T/L by test"] = [(found.verdict == verdict).sum(axis=0) for verdict in LOOKS]
        for title, counts in records.items():
            texts = [
                "baseline" if x == base else record(*c)
                for x, c in enumerate(zip(*counts, strict=True))
            ]
            footer.append([text_cell(text) for text in [title, *texts]])
    footer.append(
        [text_cell("Mean rank"), *(cell(number(rank, 2)) for rank in standing.ranking["mean_rank"])]
    )
    return Table(
        "Per dataset", prose.table_caption(found), ["Dataset", *map(label, names)], rows, footer
    )


def scores(pivoted: pd.DataFrame, part: Part) -> Table:
    keys = pivoted.index.to_frame(index=False).iloc[:, len(part.labels) :]
    keys = keys if keys.shape[1] else pivoted.index.to_frame(index=False).iloc[:, -1:]
    rows = []
    for labels, values in zip(keys.itertuples(index=False), pivoted.to_numpy(), strict=True):
        numbers = map(number, values.tolist(), row_decimals(values))
        rows.append([*map(text_cell, labels), *map(cell, numbers)])
    what = f"on each {part.unit}" + ", averaged over its own runs" * part.averaged
    header = [*(label(name).capitalize() for name in keys.columns), *map(label, pivoted.columns)]
    caption = [f"Each algorithm's {prose.measure(part)} {what}."]
    return Table("Scores", caption, header, rows, labels=keys.shape[1])
