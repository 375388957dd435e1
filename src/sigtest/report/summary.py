"""The sentences that open a report."""

import math

from sigtest.display import prose
from sigtest.display.values import enumerated, interval, label, number
from sigtest.notes import Note
from sigtest.phrases import counted, percent
from sigtest.report.rank_tables import estimate, is_share
from sigtest.report.ranked_findings import RankedFindings, Row
from sigtest.report.rivals import Rivals, rivals_of

_TIES = "A tie is not proof of equality: it means that these results do not show a difference."


def summary(ranked: RankedFindings) -> list[str]:
    if math.isnan(ranked.ranking[0]["mean_rank"]):
        return ["Every run failed, so there is no ranking.", *_missing(ranked)]
    if len(ranked.names) == 1:
        alone = f"{ranked.names[0]} is the only algorithm, so there is nothing to compare."
        return [alone, *_missing(ranked)]
    family, focus = ranked.family, ranked.findings.focus
    subject = ranked.leader if ranked.focus is None else ranked.focus
    sentences = [*_lead(ranked), *_verdicts(ranked, subject)]
    if focus is not None and ranked.focus is None:
        sentences.append(f"{label(focus)} has no runs here, so all pairs were compared.")
    sentences += _count(ranked) + _scope(ranked, subject)
    sentences += ranked.pair_notes()
    sentences += _preparation(ranked) + _missing(ranked)
    return [*sentences, _TIES] if (family.columns["verdict"] == 0).any() else sentences


def listed(ranked: RankedFindings, positions: list[int]) -> str:
    return enumerated(ranked.names[position] for position in positions)


def _verdicts(ranked: RankedFindings, subject: int) -> list[str]:
    """How one algorithm fares against each rival. Each is named once, so nothing can disagree."""
    rivals, name = rivals_of(ranked, ranked.family, subject), ranked.names[subject]
    others, sentences = len(ranked.names) - 1, []
    if rivals.worse:
        beaten = listed(ranked, rivals.worse)
        if len(rivals.worse) == others > 3:
            beaten = f"all {others:,} others"
        elif ranked.focus is not None and others > 1:
            beaten = f"{len(rivals.worse):,} of its {others:,} rivals: {beaten}"
        sentences.append(f"{name} is significantly better than {beaten}.")
    if rivals.better:
        sentences.append(f"{name} is significantly worse than {listed(ranked, rivals.better)}.")
    ties = _ties(ranked, subject, rivals)
    # Who else could be the best matters more than who is beaten, unless there is a focus.
    sentences = ties + sentences if ranked.focus is None else sentences + ties
    for reason, positions in rivals.hardly_tested.items():
        whom = listed(ranked, positions)
        sentences.append(f"There was too little to tell {name} from {whom}: {reason}.")
    return sentences


def _ties(ranked: RankedFindings, subject: int, rivals: Rivals) -> list[str]:
    name = ranked.names[subject]
    if subject != ranked.leader or subject in ranked.ruled_out:
        whom = listed(ranked, rivals.tied)
        return [f"{name} cannot be told apart from {whom}."] if rivals.tied else []
    sentences = []
    if open_to := [position for position in rivals.tied if position not in ranked.ruled_out]:
        whom = listed(ranked, open_to)
        sentences.append(f"{name} cannot be told apart from {whom}, which could also be the best.")
    if unlikely := [position for position in rivals.tied if position in ranked.ruled_out]:
        sentences.append(
            f"In the pairwise tests {name} ties with {listed(ranked, unlikely)}, which "
            f"{'is' if len(unlikely) == 1 else 'are'} nonetheless unlikely to be the best."
        )
    return sentences


def _count(ranked: RankedFindings) -> list[str]:
    """A sentence on how many pairs differ, and by which test."""
    family = ranked.family
    tested, differing = int(family.tested.sum()), int((abs(family.columns["verdict"]) == 1).sum())
    if not tested:
        return []
    how = f"at the {percent(ranked.experiment.alpha)} level, by {prose.tests(family.methods)}"
    if len(family) == 1:
        return [f"The two were compared {how}."]
    among = "" if ranked.focus is None else f" with {ranked.names[ranked.focus]}"
    differ = {0: "none differs", 1: "1 differs"}.get(differing, f"{differing:,} differ")
    return [f"Of {counted(tested, 'pair')} tested{among}, {differ} significantly {how}."]


def _scope(ranked: RankedFindings, subject: int) -> list[str]:
    """What the verdicts are about. With few datasets, it adds the verdicts on those alone."""
    experiment, suite = ranked.experiment, ranked.suite
    if not ranked.family.methods:
        return []
    design = next(iter(ranked.family.methods)).design
    datasets = f"these {counted(experiment.datasets, 'dataset')}"
    if design.fixed_datasets:
        return [f"The verdicts are about {datasets}, and not about others like them."]
    if not design.across_datasets:
        items = " and items like these" if design.unit == "item" else " alone"
        return [f"The verdicts are about this dataset{items}."]
    sentences = ["The verdicts are about datasets like these."]
    if suite is not None:
        rivals = rivals_of(ranked, suite, subject)
        relations = {
            "is significantly better than": rivals.worse,
            "is significantly worse than": rivals.better,
            "ties with": rivals.tied,
        }
        clauses = [f"{verb} {listed(ranked, to)}" for verb, to in relations.items() if to]
        if clauses:
            sentences.append(
                f"That claim has few datasets to go on. On {datasets} alone, with their "
                f"{experiment.design.unit}s as the evidence, {ranked.names[subject]} "
                f"{', and '.join(clauses)}."
            )
    return sentences


def _preparation(ranked: RankedFindings) -> list[str]:
    experiment, sentences = ranked.experiment, []
    if prepared := prose.preparation(experiment, with_selection=False):
        sentences.append(f"{prepared}.")
    if not experiment.shared_scale:
        sentences.append("The datasets' scales differ, so their raw scores are not averaged.")
    return sentences


def _missing(ranked: RankedFindings) -> list[str]:
    runs, filled = ranked.columns("coverage"), ranked.experiment.preparation.filled
    noun = "score" if ranked.experiment.items else "run"
    failed, absent = int(runs["failed"].sum()), int(runs["absent"].sum())
    if not (missing := failed + absent):
        return [] if filled else [f"No {noun}s are missing."]
    counts = zip((runs["failed"] + runs["absent"]).tolist(), runs["algorithm"], strict=True)
    lacking = [f"{name} ({n:,})" for n, name in sorted(counts, key=lambda row: -row[0]) if n]
    kinds = [f"{n:,} {kind}" for n, kind in ((failed, "failed"), (absent, "absent")) if n]
    sentences = [
        f"Of {counted(missing + int(runs['present'].sum()), noun)}, {missing:,} "
        f"{'is' if missing == 1 else 'are'} missing ({', '.join(kinds)}): "
        f"{enumerated(lacking, 6)}."
    ]
    if filled < missing:
        guarded = ranked.family.has_note(Note.FAILURES_COUNTED)
        sentences.append(
            f"{'Otherwise the' if guarded else 'The'} tests leave out "
            f"{'those not filled' if filled else f'missing {noun}s'}, which can flatter an "
            "algorithm that lacks the hard problems."
        )
    return sentences


def _lead(ranked: RankedFindings) -> list[str]:
    """The first sentences: who leads, with what score, and by how much."""
    experiment, leader, names = ranked.experiment, ranked.leader, ranked.names
    rows = {ranked.positions[row["algorithm"]]: row for row in ranked.quoted_leaderboard}
    extent, ran = prose.extent(experiment), ranked.ranking[leader]["n"]
    if experiment.design.sampled_datasets:
        extent = counted(experiment.datasets, "dataset")
    if ran < experiment.datasets:
        extent = f"{ran:,} of the {extent}"
    opening = (
        f"{names[leader]} leads {counted(len(names), 'algorithm')} on {extent} by "
        f"{prose.measure(experiment)}"
    )
    if leader == next(iter(rows), None):
        sentences = [f"{opening}, with {_score(ranked, rows[leader])}{_gap(ranked)}."]
        sentences += _first_in_ranking(ranked, leader)
    else:
        sentences = [f"{opening}, with {_rank(ranked, leader)}."]
        if leader in rows:
            top = ranked.quoted_leaderboard[0]
            sentences.append(
                f"It has {_score(ranked, rows[leader])}; {label(top['algorithm'])} has "
                f"{estimate(ranked, top).text}, but the tests speak against it."
            )
    if leader in rows and rows[leader]["n"] < experiment.datasets:
        common = counted(rows[leader]["n"], "dataset")
        sentences.append(f"These scores are over the {common} that every algorithm was run on.")
    if sum(row["filled"] for row in rows.values()) > experiment.preparation.filled:
        sentences.append("In these scores, a failed run counts as the worst result.")
    if (focus := ranked.focus) is not None and focus != leader:
        if focus in rows:
            position = f"number {list(rows).index(focus) + 1:,}"
            sentences.append(f"{names[focus]} is {position}, with {_score(ranked, rows[focus])}.")
        elif not math.isnan(ranked.ranking[focus]["mean_rank"]):
            sentences.append(f"{names[focus]} has {_rank(ranked, focus)}.")
    return sentences


def _score(ranked: RankedFindings, row: Row) -> str:
    ends = interval(row["ci_low"], row["ci_high"], lambda end: estimate(ranked, row, end))
    score = f"a {row['method'].procedure.title} of {estimate(ranked, row).text}"
    return f"{score} ({percent(1 - ranked.experiment.alpha)} interval {ends})" if ends else score


def _gap(ranked: RankedFindings) -> str:
    """A clause on how far the leader is ahead of the second."""
    first, *others = ranked.quoted_leaderboard
    if tied := [row for row in others if math.isclose(row["estimate"], first["estimate"])]:
        return f", level with {enumerated(row['algorithm'] for row in tied)}"
    if not others:
        return ""
    gap = abs(first["estimate"] - others[0]["estimate"])
    size = (
        f"{number(100 * gap, 1).text} points"
        if is_share(first)
        else number(gap, ranked.decimals).text
    )
    return f", {size} ahead of {label(others[0]['algorithm'])}"


def _rank(ranked: RankedFindings, position: int) -> str:
    ranks = [row["mean_rank"] for row in ranked.ranking]
    tied = [
        name
        for other, name in enumerate(ranked.names)
        if other != position and math.isclose(ranks[other], ranks[position])
    ]
    shared = f", which it shares with {enumerated(tied)}" if tied else ""
    return f"a mean rank of {number(ranks[position], 2).text}{shared}"


def _first_in_ranking(ranked: RankedFindings, leader: int) -> list[str]:
    """A sentence for when the ranking puts another algorithm than the leader first."""
    first, own = (ranked.ranking[position]["mean_rank"] for position in (0, leader))
    if leader == 0 or math.isclose(first, own):
        return []
    if first > own:
        return [f"By mean difference from its rivals, {ranked.names[0]} is first."]
    ranks = f"a mean rank of {number(first, 2).text} against {number(own, 2).text}"
    return [f"Pair by pair, {ranked.names[0]} ranks first, with {ranks}."]
