"""The opening of a workbook or a page, for a reader who has to choose and is no statistician."""

from collections import Counter
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from sigtest.analysis.method import direction_phrase
from sigtest.display import prose
from sigtest.display.values import EMPTY, number
from sigtest.phrases import counted
from sigtest.report.cells import Cell, Table, cell, text_cell
from sigtest.report.rank_tables import estimate, is_share, leaderboard
from sigtest.report.ranked_findings import RankedFindings
from sigtest.report.rivals import rivals_of
from sigtest.report.summary import listed

MOST_PARTS = 8  # the most parts that the overview shows side by side
_LEGEND = "★ marks the recommended one, and ☆ others that could be the best."
_HARDLY_TESTED = "A ? marks one that there was too little to compare with the leader."


class Overview(NamedTuple):
    recommendations: list[str]
    tables: list[Table]


class Choice(NamedTuple):
    """What there is to choose from in one part, beside its leader."""

    ranked: RankedFindings
    others: list[int]  # the positions of the other algorithms that could be the best
    hardly_tested: list[int]  # the positions of those with too little to compare with the leader

    @property
    def has_leader(self) -> bool:
        return bool(self.ranked.family.methods)


def overview(parts: list[RankedFindings]) -> Overview:
    choices = [_choice(ranked) for ranked in parts]
    first = choices[:MOST_PARTS]
    advice = [_recommendation(choice) for choice in first]
    tables = [table for choice in first if (table := _leaderboard(choice))]
    if len(choices) > 1:
        titles = [prose.title(choice.ranked.experiment) for choice in first]
        advice = [f"{title}. {text}" for title, text in zip(titles, advice, strict=True)]
        advice.insert(0, _overall(choices))
        tables.insert(0, _grid(first, titles))
    if len(choices) > MOST_PARTS:
        advice.append(f"These are the first {MOST_PARTS} of {len(choices):,} parts.")
    return Overview(advice, tables)


def _choice(ranked: RankedFindings) -> Choice:
    scored = [position for position, row in enumerate(ranked.ranking) if row["n"]]
    others = [at for at in scored if at != ranked.leader and at not in ranked.ruled_out]
    by_reason = rivals_of(ranked, ranked.pairs, ranked.leader).hardly_tested
    hardly_tested = sorted(set(scored).intersection(chain(*by_reason.values())))
    return Choice(ranked, others, hardly_tested)


def _recommendation(choice: Choice) -> str:
    ranked, leader = choice.ranked, choice.ranked.leader
    if not choice.has_leader:
        return "There is too little here to recommend any algorithm."
    name, hardly_tested = ranked.names[leader], choice.hardly_tested
    sentences = [f"Choose {name}."]
    if leader in choice.ranked.ruled_out:
        sentences = [f"{name} ranks first, but each algorithm has a rival that beats it."]
    elif not choice.others and not hardly_tested:
        sentences.append("It comes first, and no other is likely to be the best.")
    if close := [position for position in choice.others if position not in hardly_tested]:
        sentences.append(
            f"It comes first, but its lead over {_few(ranked, close)} could be chance, so "
            "cost or simplicity may decide between them."
        )
    if hardly_tested:
        sentences.append(
            f"There was too little to compare it with {listed(ranked, hardly_tested)}."
        )
    return " ".join(sentences)


def _overall(choices: list[Choice]) -> str:
    """One recommendation for several parts."""
    noun = "metric" if list(choices[0].ranked.experiment.labels) == ["metric"] else "part"
    decided = [choice for choice in choices if choice.has_leader]
    if not decided:
        return f"No {noun} has enough to recommend any algorithm."
    every = f"all {counted(len(decided), noun)}" if len(decided) > 1 else f"one {noun}"
    if len(decided) == 2:
        every = f"both {noun}s"
    if len(decided) < len(choices):
        every += " that could be tested"
    leaders = {choice.ranked.names[choice.ranked.leader] for choice in decided}
    if len(leaders) == 1:
        return f"{leaders.pop()} comes first on {every}."
    safe = set.intersection(
        *({c.ranked.names[at] for at in (c.ranked.leader, *c.others)} for c in decided)
    )
    if not safe:
        return f"No algorithm could be the best on {every}: decide which matters most."
    ranks = Counter[str]()
    for choice in decided:
        for name, row in zip(choice.ranked.names, choice.ranked.ranking, strict=True):
            ranks[name] += row["mean_rank"]
    chosen = min(sorted(safe), key=ranks.__getitem__)
    best_of = f", and ranks highest of the {len(safe):,} that could" if len(safe) > 1 else ""
    reason = f"it could be the best on each{best_of}"
    return f"None comes first on {every}. For one choice, take {chosen}: {reason}."


def _few(ranked: RankedFindings, positions: list[int]) -> str:
    """The names, unless a list of them would bury the advice."""
    names = listed(ranked, positions)
    return (
        names if len(names) <= 80 or len(positions) == 1 else f"{len(positions):,} others (☆ below)"
    )


def _marked(choice: Choice, position: int, own: Cell) -> Cell:
    if not choice.has_leader or position not in (choice.ranked.leader, *choice.others):
        return own
    if position == choice.ranked.leader:
        return own._replace(bold=True, badge="★")
    return own._replace(badge="?" if position in choice.hardly_tested else "☆")


def _legend(choices: list[Choice]) -> list[str]:
    doubtful = any(
        choice.has_leader and set(choice.others) & set(choice.hardly_tested) for choice in choices
    )
    return [_LEGEND, _HARDLY_TESTED] if doubtful else [_LEGEND]


def _grid(choices: list[Choice], titles: list[str]) -> Table:
    columns, header = [], ["Algorithm"]
    for choice, title in zip(choices, titles, strict=True):
        ranked, board = choice.ranked, choice.ranked.quoted_leaderboard
        if board:
            values = {row["algorithm"]: estimate(ranked, row) for row in board}
            kind = board[0]["method"].procedure.title
            rises = is_share(board[0]) or ranked.experiment.higher_better
        else:
            values = {row["algorithm"]: number(row["mean_rank"], 2) for row in ranked.ranking}
            kind, rises = "mean rank", False
        header.append(f"{title} ({kind}, {direction_phrase(rises)})")
        columns.append(
            {
                algorithm: _marked(choice, position, cell(values.get(algorithm, EMPTY)))
                for algorithm, position in ranked.positions.items()
            }
        )
    algorithms = dict.fromkeys(algorithm for column in columns for algorithm in column)
    rows = [
        [text_cell(algorithm), *(column.get(algorithm, cell(EMPTY)) for column in columns)]
        for algorithm in algorithms
    ]
    return Table("overview", "Side by side", _legend(choices), header, rows)


def _leaderboard(choice: Choice) -> Table | None:
    ranked = choice.ranked
    table = leaderboard(ranked)
    if table is None:
        return None
    positions = [ranked.positions[row["algorithm"]] for row in ranked.rows("leaderboard")]
    rows = [
        [name, _marked(choice, position, score), *rest]
        for position, (name, score, *rest) in zip(positions, table.rows, strict=True)
    ]
    title = ", ".join(filter(None, [table.title, prose.title(ranked.experiment)]))
    return replace(table, title=title, rows=rows, caption=[*_legend([choice]), *table.caption])
