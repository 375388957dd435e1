"""The tables of comparisons between algorithms."""

import math
from itertools import combinations

from sigtest.display import prose
from sigtest.display.values import EMPTY, Value, interval, number, p_phrase, p_value, record
from sigtest.phrases import percent
from sigtest.report.content import Cell, Table, across, cell, text_cell, verdict_cell
from sigtest.report.standing import Comparisons, Pair, Standing

_MOST_LISTED = 10  # algorithms, whose pairs are all listed
_SIGNS = {1.0: "W", 0.0: ".", -1.0: "L"}


def pairs(standing: Standing, *, with_notes: bool) -> Table | None:
    """Those with the focus; else all where they are few, or those with the baseline."""
    names, experiment, focus = standing.names, standing.experiment, standing.focus
    title, places = "Pairs", list(combinations(range(min(len(names), _MOST_LISTED)), 2))
    if focus is not None:
        title, places = f"Pairs with {names[focus]}", [(focus, y) for y in range(len(names))]
    elif len(names) > _MOST_LISTED:
        y = standing.baseline or 0
        title, places = f"Pairs with {names[y]}", [(x, y) for x in range(len(names))]
    places = [(x, y) for x, y in places if x != y]
    if not places:
        return None
    rows = [standing.family.between(*at) for at in places]
    columns = {
        "x": [text_cell(names[x]) for x, _ in places],
        "y": [text_cell(names[y]) for _, y in places],
        "Verdict": [verdict_cell(row.verdict) for row in rows],
    }
    caption = [f"Verdicts are for x{_by(standing.family)}."]
    caption += standing.pair_notes() if with_notes else []
    p_values = {"Adj. p": [cell(p_value(row.p, experiment.alpha)) for row in rows]}

    def so_far(briefer: Table | None) -> Table:
        way_back = None if briefer is None else lambda: briefer
        return Table(
            "pairs", title, [*caption], *across(columns | p_values), labels=2, briefer=way_back
        )

    table = so_far(None)
    differences = [_difference(standing, row, row.centre, signed=True) for row in rows]
    if any(difference.text for difference in differences):
        columns["Difference"] = list(map(cell, differences))
        columns[f"{percent(1 - experiment.alpha)} interval"] = [
            _interval(standing, r) for r in rows
        ]
        caption += _about_differences(rows)
        table = so_far(table)
    columns["W/T/L"] = [text_cell(record(*standing.record(row))) for row in rows]
    caption.append(
        f"W/T/L counts the {prose.tallied(experiment)} on which x is better, level and worse."
    )
    return so_far(table)


def _by(pairs: Comparisons) -> str:
    if not pairs.methods:
        return ""
    return f", by {prose.tests(pairs.methods)}{prose.adjusted(next(iter(pairs.methods)))}"


def _difference(standing: Standing, pair: Pair, value: float, *, signed: bool = False) -> Value:
    """Nothing where it would be a raw average over datasets whose scales differ."""
    style = {"signed": signed, "may_vanish": pair.verdict == 0}  # a WIN must not round to 0
    if not pair.method.relative:
        return (
            number(value, standing.decimals, **style) if standing.experiment.shared_scale else EMPTY
        )
    share = number(100 * value, 1, **style)
    return share if share.number is None else Value(f"{share.text}%", value, "+0.0%;-0.0%")


def _interval(standing: Standing, pair: Pair) -> Cell:
    def show(end: float) -> Value:
        return _difference(standing, pair, end)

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


def of_all_pairs(standing: Standing) -> list[str]:
    """A caution for whatever shows the verdicts of all pairs in a report with a focus."""
    if standing.focus is None:
        return []
    return [
        f"These verdicts are adjusted for all pairs, so they can differ from those of the pairs "
        f"with {standing.names[standing.focus]} alone."
    ]


def only_some(standing: Standing) -> list[str]:
    if len(standing.shown) == len(standing.names):
        return []
    return [f"Only {len(standing.shown)} of the {len(standing.names):,} algorithms are shown."]


def matrix(standing: Standing, *, details: bool = True) -> Table:
    experiment, shown = standing.experiment, standing.shown
    averaged = experiment.shared_scale or all(method.relative for method in standing.pairs.methods)
    lines = {
        "Mean difference": f"the mean difference in {prose.measure(experiment)}",
        "Wins/ties/losses": f"wins/ties/losses over the {prose.tallied(experiment)}",
        "Adjusted p": "the adjusted p",
    }
    # A mark needs a number to stand by, so without a difference the p comes first.
    order = ([0, 1, 2] if averaged else [2, 1])[: None if details else 1]

    def entry(x: int, y: int) -> Cell:
        if x == y:
            return cell(EMPTY)
        pair = standing.pairs.between(x, y)
        if math.isnan(pair.verdict):
            return verdict_cell(pair.verdict)
        values = (
            _difference(standing, pair, pair.mean, signed=True),
            Value(record(*standing.record(pair))),
            p_value(pair.p, experiment.alpha)._replace(text=p_phrase(pair.p, experiment.alpha)),
        )
        return cell(*(values[line] for line in order), verdict=pair.verdict)

    names, meanings = ([texts[line] for line in order] for texts in ([*lines], [*lines.values()]))
    caption = [
        f"Row against column: {', '.join(meanings)}.",
        f"▲ marks a row that is significantly better, ▼ significantly worse{_by(standing.pairs)}.",
        *(
            []
            if experiment.shared_scale or not averaged
            else ["Percentages are of typical scores."]
        ),
        *of_all_pairs(standing),
        *only_some(standing),
    ]
    return Table(
        "matrix",
        "Matrix",
        caption,
        ["", *(standing.names[y] for y in shown)],
        [[text_cell(standing.names[x]), *(entry(x, y) for y in shown)] for x in shown],
        stacked=tuple(names),
        briefer=lambda: matrix(standing, details=False) if details else verdict_grid(standing),
    )


def verdict_grid(standing: Standing) -> Table:
    """The matrix at its narrowest."""
    shown = standing.shown
    width = len(str(shown[-1] + 1))

    def sign(x: int, y: int) -> Cell:
        return text_cell("" if x == y else _SIGNS.get(standing.pairs.between(x, y).verdict, "?"))

    rows = [
        [text_cell(f"{x + 1:>{width}} {standing.names[x]}"), *(sign(x, y) for y in shown)]
        for x in shown
    ]
    caption = [
        "Row against column: W significantly better, L significantly worse, . a tie, ? untested.",
        *of_all_pairs(standing),
        *only_some(standing),
    ]
    return Table("matrix", "Matrix", caption, ["", *(str(y + 1) for y in shown)], rows)
