"""The sentences that open a report."""

import math

from sigtest.display import prose
from sigtest.display.values import enumerated, interval, label, number
from sigtest.notes import Note
from sigtest.phrases import counted, percent
from sigtest.report.rank_tables import estimate, is_share
from sigtest.report.rivals import Rivals, rivals_of
from sigtest.report.standing import Row, Standing

_TIES = "A tie is not proof of equality: it means that these results do not show a difference."


def summary(standing: Standing) -> list[str]:
    if math.isnan(standing.ranking[0]["mean_rank"]):
        return ["Every run failed, so there is no ranking.", *_missing(standing)]
    if len(standing.names) == 1:
        alone = f"{standing.names[0]} is the only algorithm, so there is nothing to compare."
        return [alone, *_missing(standing)]
    family, focus = standing.family, standing.findings.focus
    subject = standing.leader if standing.focus is None else standing.focus
    sentences = [*_lead(standing), *_verdicts(standing, subject)]
    if focus is not None and standing.focus is None:
        sentences.append(f"{label(focus)} has no runs here, so all pairs were compared.")
    sentences += _count(standing) + _scope(standing, subject)
    sentences += standing.pair_notes()
    sentences += _preparation(standing) + _missing(standing)
    return [*sentences, _TIES] if (family.columns["verdict"] == 0).any() else sentences


def listed(standing: Standing, places: list[int]) -> str:
    return enumerated(standing.names[place] for place in places)


def _verdicts(standing: Standing, subject: int) -> list[str]:
    """Each rival is named once, so that no two sentences can disagree."""
    rivals, name = rivals_of(standing, standing.family, subject), standing.names[subject]
    others, sentences = len(standing.names) - 1, []
    if rivals.worse:
        beaten = listed(standing, rivals.worse)
        if len(rivals.worse) == others > 3:
            beaten = f"all {others:,} others"
        elif standing.focus is not None and others > 1:
            beaten = f"{len(rivals.worse):,} of its {others:,} rivals: {beaten}"
        sentences.append(f"{name} is significantly better than {beaten}.")
    if rivals.better:
        sentences.append(f"{name} is significantly worse than {listed(standing, rivals.better)}.")
    ties = _ties(standing, subject, rivals)
    # Who else could be the best matters more than who is beaten, unless there is a focus.
    sentences = ties + sentences if standing.focus is None else sentences + ties
    for reason, places in rivals.unsettled.items():
        whom = listed(standing, places)
        sentences.append(f"There was too little to tell {name} from {whom}: {reason}.")
    return sentences


def _ties(standing: Standing, subject: int, rivals: Rivals) -> list[str]:
    name = standing.names[subject]
    if subject != standing.leader or subject in standing.ruled_out:
        whom = listed(standing, rivals.level)
        return [f"{name} cannot be told apart from {whom}."] if rivals.level else []
    sentences = []
    if open_to := [place for place in rivals.level if place not in standing.ruled_out]:
        whom = listed(standing, open_to)
        sentences.append(f"{name} cannot be told apart from {whom}, which could also be the best.")
    if unlikely := [place for place in rivals.level if place in standing.ruled_out]:
        sentences.append(
            f"In the pairwise tests {name} ties with {listed(standing, unlikely)}, which "
            f"{'is' if len(unlikely) == 1 else 'are'} nonetheless unlikely to be the best."
        )
    return sentences


def _count(standing: Standing) -> list[str]:
    family, level = standing.family, percent(standing.experiment.alpha)
    tested, differing = int(family.tested.sum()), int((abs(family.columns["verdict"]) == 1).sum())
    if not tested:
        return []
    how = f"at the {level} level, by {prose.tests(family.methods)}"
    if len(family) == 1:
        return [f"The two were compared {how}."]
    among = "" if standing.focus is None else f" with {standing.names[standing.focus]}"
    differ = {0: "none differs", 1: "1 differs"}.get(differing, f"{differing:,} differ")
    return [f"Of {counted(tested, 'pair')} tested{among}, {differ} significantly {how}."]


def _scope(standing: Standing, subject: int) -> list[str]:
    """What the verdicts are about, and the suite's answer where that has few datasets to go on."""
    experiment, suite = standing.experiment, standing.suite
    if not standing.family.methods:
        return []
    design = next(iter(standing.family.methods)).design
    datasets = f"these {counted(experiment.datasets, 'dataset')}"
    if design.fixed_datasets:
        return [f"The verdicts are about {datasets}, and not about others like them."]
    if not design.across_datasets:
        items = " and items like these" if design.unit == "item" else " alone"
        return [f"The verdicts are about this dataset{items}."]
    sentences = ["The verdicts are about datasets like these."]
    if suite is not None:
        rivals = rivals_of(standing, suite, subject)
        relations = {
            "is significantly better than": rivals.worse,
            "is significantly worse than": rivals.better,
            "ties with": rivals.level,
        }
        clauses = [f"{verb} {listed(standing, to)}" for verb, to in relations.items() if to]
        if clauses:
            sentences.append(
                f"That claim has few datasets to go on. On {datasets} alone, with their "
                f"{experiment.design.unit}s as the evidence, {standing.names[subject]} "
                f"{', and '.join(clauses)}."
            )
    return sentences


def _preparation(standing: Standing) -> list[str]:
    experiment, sentences = standing.experiment, []
    if prepared := prose.preparation(experiment, with_selection=False):
        sentences.append(f"{prepared}.")
    if not experiment.shared_scale:
        sentences.append("The datasets' scales differ, so their raw scores are not averaged.")
    return sentences


def _missing(standing: Standing) -> list[str]:
    runs, filled = standing.columns("coverage"), standing.experiment.preparation.filled
    noun = "score" if standing.experiment.items else "run"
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
        guarded = standing.family.has_note(Note.FAILURES_COUNTED)
        sentences.append(
            f"{'Otherwise the' if guarded else 'The'} tests leave out "
            f"{'those not filled' if filled else f'missing {noun}s'}, which can flatter an "
            "algorithm that lacks the hard problems."
        )
    return sentences


def _lead(standing: Standing) -> list[str]:
    """The first sentences: who leads, with what score, and by how much."""
    experiment, leader, names = standing.experiment, standing.leader, standing.names
    rows = {standing.places[row["algorithm"]]: row for row in standing.quoted_leaderboard}
    extent, ran = prose.extent(experiment), standing.ranking[leader]["n"]
    if experiment.design.sampled_datasets:
        extent = counted(experiment.datasets, "dataset")
    if ran < experiment.datasets:
        extent = f"{ran:,} of the {extent}"
    opening = (
        f"{names[leader]} leads {counted(len(names), 'algorithm')} on {extent} by "
        f"{prose.measure(experiment)}"
    )
    if leader == next(iter(rows), None):
        sentences = [f"{opening}, with {_score(standing, rows[leader])}{_gap(standing)}."]
        sentences += _first_in_ranking(standing, leader)
    else:
        sentences = [f"{opening}, with {_rank(standing, leader)}."]
        if leader in rows:
            top = standing.quoted_leaderboard[0]
            sentences.append(
                f"It has {_score(standing, rows[leader])}; {label(top['algorithm'])} has "
                f"{estimate(standing, top).text}, but the tests speak against it."
            )
    if leader in rows and rows[leader]["n"] < experiment.datasets:
        common = counted(rows[leader]["n"], "dataset")
        sentences.append(f"These scores are over the {common} that every algorithm was run on.")
    if sum(row["filled"] for row in rows.values()) > experiment.preparation.filled:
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
    score = f"a {row['method'].procedure.title} of {estimate(standing, row).text}"
    return f"{score} ({percent(1 - standing.experiment.alpha)} interval {ends})" if ends else score


def _gap(standing: Standing) -> str:
    first, *others = standing.quoted_leaderboard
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
