"""The tables of comparisons between algorithms."""

import math
from itertools import combinations

from sigtest.display import prose
from sigtest.display.values import EMPTY, Value, interval, number, p_phrase, p_value, record
from sigtest.phrases import percent
from sigtest.report.cells import Cell, Table, cell, header_and_rows, text_cell, verdict_cell
from sigtest.report.ranked_findings import Comparisons, Pair, RankedFindings

_MOST_LISTED = 10  # up to so many algorithms, every pair is listed
_SIGNS = {1.0: "W", 0.0: ".", -1.0: "L"}


def pairs(ranked: RankedFindings, *, with_notes: bool) -> Table | None:
    """A row for each pair with the focus; or else for all pairs, or if many for the baseline's."""
    names, experiment, focus = ranked.names, ranked.experiment, ranked.focus
    title, positions = "Pairs", list(combinations(range(min(len(names), _MOST_LISTED)), 2))
    if focus is not None:
        title, positions = f"Pairs with {names[focus]}", [(focus, y) for y in range(len(names))]
    elif len(names) > _MOST_LISTED:
        y = ranked.baseline or 0
        title, positions = f"Pairs with {names[y]}", [(x, y) for x in range(len(names))]
    positions = [(x, y) for x, y in positions if x != y]
    if not positions:
        return None
    rows = [ranked.family.between(*at) for at in positions]
    columns = {
        "x": [text_cell(names[x]) for x, _ in positions],
        "y": [text_cell(names[y]) for _, y in positions],
        "Verdict": [verdict_cell(row.verdict) for row in rows],
    }
    caption = [f"Verdicts are for x{_by(ranked.family)}."]
    caption += ranked.pair_notes() if with_notes else []
    p_values = {"Adj. p": [cell(p_value(row.p, experiment.alpha)) for row in rows]}

    def so_far(less_detailed: Table | None) -> Table:
        way_back = None if less_detailed is None else lambda: less_detailed
        return Table(
            "pairs",
            title,
            [*caption],
            *header_and_rows(columns | p_values),
            labels=2,
            less_detailed=way_back,
        )

    table = so_far(None)
    differences = [_difference(ranked, row, row.centre, signed=True) for row in rows]
    if any(difference.text for difference in differences):
        columns["Difference"] = list(map(cell, differences))
        columns[f"{percent(1 - experiment.alpha)} interval"] = [_interval(ranked, r) for r in rows]
        caption += _about_differences(rows)
        table = so_far(table)
    columns["W/T/L"] = [text_cell(record(*ranked.record(row))) for row in rows]
    caption.append(
        f"W/T/L counts the {prose.tallied(experiment)} on which x is better, level and worse."
    )
    return so_far(table)


def _by(pairs: Comparisons) -> str:
    if not pairs.methods:
        return ""
    return f", by {prose.tests(pairs.methods)}{prose.adjusted(next(iter(pairs.methods)))}"


def _difference(ranked: RankedFindings, pair: Pair, value: float, *, signed: bool = False) -> Value:
    """Show a difference, unless it would be a raw average over datasets whose scales differ."""
    style = {"signed": signed, "may_vanish": pair.verdict == 0}  # a WIN must not round to 0
    if not pair.method.relative:
        return number(value, ranked.decimals, **style) if ranked.experiment.shared_scale else EMPTY
    share = number(100 * value, 1, **style)
    return share if share.number is None else Value(f"{share.text}%", value, "+0.0%;-0.0%")


def _interval(ranked: RankedFindings, pair: Pair) -> Cell:
    def show(end: float) -> Value:
        return _difference(ranked, pair, end)

    return text_cell(interval(pair.low, pair.high, show) if show(0.0).text else "")


def _about_differences(rows: list[Pair]) -> list[str]:
    medians = {row.method.median for row in rows if not math.isnan(row.verdict)}
    centre = "Hodges–Lehmann median" if True in medians else "mean"
    mixed = " under Wilcoxon's test, and otherwise the mean" if len(medians) > 1 else ""
    sentences = [f"The difference is the {centre} of x − y{mixed}; its interval is not adjusted."]
    if any(row.method.relative for row in rows):
        sentences.append("A percentage is of each dataset's typical score.")
    if any(abs(row.verdict) == 1 and row.low <= 0 <= row.high for row in rows):
        sentences.append("The interval is not the test's own, so it can cover 0 in a WIN or LOSS.")
    return sentences


def of_all_pairs(ranked: RankedFindings) -> list[str]:
    """A caution for whatever shows the verdicts of all pairs in a report with a focus."""
    if ranked.focus is None:
        return []
    return [
        f"These verdicts are adjusted for all pairs, so they can differ from those of the pairs "
        f"with {ranked.names[ranked.focus]} alone."
    ]


def only_some(ranked: RankedFindings) -> list[str]:
    """A sentence for a caption, if the table leaves some algorithms out."""
    if len(ranked.shown) == len(ranked.names):
        return []
    return [f"Only {len(ranked.shown)} of the {len(ranked.names):,} algorithms are shown."]


def matrix(ranked: RankedFindings, *, details: bool = True) -> Table:
    experiment, shown = ranked.experiment, ranked.shown
    averaged = experiment.shared_scale or all(method.relative for method in ranked.pairs.methods)
    lines = {
        "Mean difference": f"the mean difference in {prose.measure(experiment)}",
        "Wins/ties/losses": f"wins/ties/losses over the {prose.tallied(experiment)}",
        "Adjusted p": "the adjusted p",
    }
    # A mark needs a number to stand by, so without a difference the p comes first.
    order = ([0, 1, 2] if averaged else [2, 1])[: None if details else 1]

    def cell_of(x: int, y: int) -> Cell:
        if x == y:
            return cell(EMPTY)
        pair = ranked.pairs.between(x, y)
        if math.isnan(pair.verdict):
            return verdict_cell(pair.verdict)
        values = (
            _difference(ranked, pair, pair.mean, signed=True),
            Value(record(*ranked.record(pair))),
            p_value(pair.p, experiment.alpha)._replace(text=p_phrase(pair.p, experiment.alpha)),
        )
        return cell(*(values[line] for line in order), verdict=pair.verdict)

    names, meanings = ([texts[line] for line in order] for texts in ([*lines], [*lines.values()]))
    caption = [
        f"Row against column: {', '.join(meanings)}.",
        f"▲ marks a row that is significantly better, ▼ significantly worse{_by(ranked.pairs)}.",
        *(
            []
            if experiment.shared_scale or not averaged
            else ["Percentages are of typical scores."]
        ),
        *of_all_pairs(ranked),
        *only_some(ranked),
    ]
    return Table(
        "matrix",
        "Matrix",
        caption,
        ["", *(ranked.names[y] for y in shown)],
        [[text_cell(ranked.names[x]), *(cell_of(x, y) for y in shown)] for x in shown],
        stacked=tuple(names),
        less_detailed=lambda: matrix(ranked, details=False) if details else verdict_grid(ranked),
    )


def verdict_grid(ranked: RankedFindings) -> Table:
    """The narrowest form of the matrix, with one letter for each verdict."""
    shown = ranked.shown
    width = len(str(shown[-1] + 1))

    def sign(x: int, y: int) -> Cell:
        return text_cell("" if x == y else _SIGNS.get(ranked.pairs.between(x, y).verdict, "?"))

    rows = [
        [text_cell(f"{x + 1:>{width}} {ranked.names[x]}"), *(sign(x, y) for y in shown)]
        for x in shown
    ]
    caption = [
        "Row against column: W significantly better, L significantly worse, . a tie, ? untested.",
        *of_all_pairs(ranked),
        *only_some(ranked),
    ]
    return Table("matrix", "Matrix", caption, ["", *(str(y + 1) for y in shown)], rows)
