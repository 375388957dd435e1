"""A summary's first sentences: who leads, with what score, and by how much."""

import math

from sigtest.data.design import Design
from sigtest.display.values import enumerated, interval, label, number
from sigtest.phrases import counted
from sigtest.report import prose
from sigtest.report.contest import Contest
from sigtest.report.rank_tables import estimate, is_share
from sigtest.report.standing import Row, Standing


def lead(standing: Standing, contest: Contest) -> list[str]:
    part, leader, names = standing.part, contest.leader, standing.names
    rows = {standing.places[row["algorithm"]]: row for row in contest.leaderboard}
    extent, ran = prose.extent(part), standing.ranking[leader]["n"]
    if part.design is Design.DATASETS:
        extent = counted(part.datasets, "dataset")
    if ran < part.datasets:
        extent = f"{ran:,} of the {extent}"
    opening = (
        f"{names[leader]} leads {counted(len(names), 'algorithm')} on {extent} by "
        f"{prose.measure(part)}"
    )
    if leader == next(iter(rows), None):
        sentences = [f"{opening}, with {_score(standing, rows[leader])}{_gap(standing, contest)}."]
        sentences += _first_in_ranking(standing, leader)
    else:
        sentences = [f"{opening}, with {_rank(standing, leader)}."]
        if leader in rows:
            top = contest.leaderboard[0]
            sentences.append(
                f"It has {_score(standing, rows[leader])}; {label(top['algorithm'])} has "
                f"{estimate(standing, top).text}, but the tests speak against it."
            )
    if leader in rows and rows[leader]["n"] < part.datasets:
        common = counted(rows[leader]["n"], "dataset")
        sentences.append(f"These scores are over the {common} that every algorithm was run on.")
    if sum(row["filled"] for row in rows.values()) > part.preparation.filled:
        sentences.append("In these scores, a failed run counts as the worst among its rivals.")
    if (focus := standing.focus) is not None and focus != leader:
        if focus in rows:
            place = f"number {list(rows).index(focus) + 1:,}"
            sentences.append(f"{names[focus]} is {place}, with {_score(standing, rows[focus])}.")
        elif not math.isnan(standing.ranking[focus]["mean_rank"]):
            sentences.append(f"{names[focus]} has {_rank(standing, focus)}.")
    return sentences


def _score(standing: Standing, row: Row) -> str:
    ends = interval(row["ci_low"], row["ci_high"], lambda end: estimate(standing, row, end))
    score = f"a {row['method'].aggregate.title} of {estimate(standing, row).text}"
    return f"{score} ({prose.percent(1 - standing.part.level)} interval {ends})" if ends else score


def _gap(standing: Standing, contest: Contest) -> str:
    first, *others = contest.leaderboard
    if level := [row for row in others if math.isclose(row["estimate"], first["estimate"])]:
        return f", level with {enumerated(row['algorithm'] for row in level)}"
    if not others:
        return ""
    gap = abs(first["estimate"] - others[0]["estimate"])
    size = (
        f"{number(100 * gap, 1).text} points"
        if is_share(first)
        else number(gap, standing.decimals).text
    )
    return f", {size} ahead of {label(others[0]['algorithm'])}"


def _rank(standing: Standing, place: int) -> str:
    ranks = [row["mean_rank"] for row in standing.ranking]
    level = [
        name
        for other, name in enumerate(standing.names)
        if other != place and math.isclose(ranks[other], ranks[place])
    ]
    shared = f", which it shares with {enumerated(level)}" if level else ""
    return f"a mean rank of {number(ranks[place], 2).text}{shared}"


def _first_in_ranking(standing: Standing, leader: int) -> list[str]:
    """The ranking goes by mean rank or mean difference, so it can put another first."""
    first, own = (standing.ranking[place]["mean_rank"] for place in (0, leader))
    if leader == 0 or math.isclose(first, own):
        return []
    if first > own:
        return [f"By mean difference from its rivals, {standing.names[0]} is first."]
    ranks = f"a mean rank of {number(first, 2).text} against {number(own, 2).text}"
    return [f"Pair by pair, {standing.names[0]} ranks first, with {ranks}."]
