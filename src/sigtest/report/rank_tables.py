"""The tables with a row for each algorithm."""

import math
from itertools import pairwise

from sigtest.analysis.method import interval_phrase
from sigtest.display import prose
from sigtest.display.values import Value, interval, label, number, percentage, record
from sigtest.phrases import percent
from sigtest.report.cells import Table, cell, header_and_rows, text_cell, verdict_cell
from sigtest.report.ranked_findings import RankedFindings, Row


def ranking(ranked: RankedFindings, *, spread: bool = True) -> Table:
    experiment, rows, focus = ranked.experiment, ranked.ranking, ranked.focus
    unit = prose.unit(experiment)
    columns = {"Algorithm": list(map(text_cell, ranked.names))}
    caption = ["Best first."]
    if experiment.design.across_datasets or not experiment.design.ranked_by_mean:
        columns["Mean rank"] = [cell(number(row["mean_rank"], 2)) for row in rows]
        ranks = [round(row["mean_rank"], 9) for row in rows]
        caption = [f"Best first, by mean rank over the {unit}s."]
        if any(before > after for before, after in pairwise(ranks)):
            caption = [f"Best first, by mean difference. Ranks are over the {unit}s."]
    if not math.isnan(rows[0].get("mean_difference", math.nan)):
        decimals = ranked.decimals if experiment.shared_scale else 3
        columns["Difference"] = [cell(number(row["mean_difference"], decimals)) for row in rows]
        caption = ["Best first, by the mean difference from the rivals, on what each pair shares."]
    sds = [number(row["std"], ranked.decimals, may_vanish=True) for row in rows]
    spread = spread and experiment.shared_scale and any(sd.text for sd in sds)
    if spread:
        means = (ranked.score(row["mean"]) for row in rows)
        columns["Mean ± sd"] = list(map(cell, means, sds))
        caption.append(f"The sd is over the {'run' if unit == 'item' else unit}s.")
    elif experiment.shared_scale:
        columns["Mean"] = [cell(ranked.score(row["mean"])) for row in rows]
    counts = [row["n"] for row in rows]
    if experiment.shared_scale and len(set(counts)) > 1 and experiment.design.paired:
        caption.append(f"Means over different {unit}s are not comparable.")
    if experiment.shared_scale and _leaderboard_differs(ranked):
        caption.append("Unlike the leaderboard's, these means are of all that each completed.")
    columns[f"{unit.capitalize()}s"] = [cell(number(n, 0)) for n in counts]
    if focus is None:
        columns["W/T/L"] = [text_cell(record(r["wins"], r["ties"], r["losses"])) for r in rows]
        columns["Groups"] = [text_cell(_groups(row["groups"])) for row in rows]
        caption += [
            "W/T/L counts the rivals that each significantly beats, ties with and loses to.",
            "No two that share a letter were found to differ.",
        ]
    else:
        columns[f"Against {ranked.names[focus]}"] = [
            text_cell("") if x == focus else verdict_cell(ranked.family.between(x, focus).verdict)
            for x in range(len(rows))
        ]
        caption.append(f"The verdict is for the row against {ranked.names[focus]}.")
    less_detailed = (lambda: ranking(ranked, spread=False)) if spread else None
    return Table(
        "ranking", "Ranking", caption, *header_and_rows(columns), less_detailed=less_detailed
    )


def _leaderboard_differs(ranked: RankedFindings) -> bool:
    """Whether its means differ from the ranking's, as it fills failed runs and drops datasets."""
    return any(
        ranked.score(ranked.ranking[ranked.positions[row["algorithm"]]]["mean"]).text
        != ranked.score(row["estimate"]).text
        for row in ranked.leaderboard
        if not is_share(row)
    )


def _groups(letters: str) -> str:
    each = letters.split(",")
    return letters if len(each) < 5 else f"{each[0]}–{each[-1]}"


def is_share(row: Row) -> bool:
    """Whether a leaderboard's row is a win rate, and not in the scores' units."""
    return bool(row["aggregate"] == "win_rate")


def estimate(ranked: RankedFindings, row: Row, value: float | None = None) -> Value:
    """The estimate of a leaderboard's row, or another value in its units."""
    value = row["estimate"] if value is None else value
    return percentage(value) if is_share(row) else ranked.score(value)


def leaderboard(ranked: RankedFindings) -> Table | None:
    experiment, rows = ranked.experiment, ranked.rows("leaderboard")
    if not ranked.leaderboard:
        return None
    top = ranked.leaderboard[0]
    method = top["method"]
    columns = {
        "Algorithm": [text_cell(row["algorithm"]) for row in rows],
        method.procedure.title.capitalize(): [cell(estimate(ranked, row)) for row in rows],
    }
    caption = [f"The {method.procedure.title} of each algorithm by {prose.measure(experiment)}."]
    if is_share(top):
        caption.append("It is the share of rivals that it beats on a dataset, with ties as halves.")
    ends = [
        interval(row["ci_low"], row["ci_high"], lambda end: estimate(ranked, top, end))
        for row in rows
    ]
    if any(ends):
        columns[f"{percent(1 - experiment.alpha)} interval"] = list(map(text_cell, ends))
        caption.append(f"Each has its {interval_phrase(method)}.")
        caption.append("Two intervals can overlap although their algorithms differ.")
    if any(row["filled"] for row in rows):
        columns["Filled"] = [cell(number(row["filled"], 0)) for row in rows]
        worst = "" if experiment.preparation.filled else ": a failed one took the worst score"
        caption.append(f"Filled counts the missing runs that were given a score{worst}.")
    notes = [row["note"] for row in rows]
    caption += prose.notes(notes, lambda at: label(rows[at]["algorithm"]), "algorithm")
    return Table("leaderboard", "Leaderboard", caption, *header_and_rows(columns))
