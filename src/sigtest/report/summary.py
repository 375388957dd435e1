"""The sentences that open a report."""

import math

from sigtest.analysis.records import Note
from sigtest.data.design import Design
from sigtest.display.values import enumerated, label
from sigtest.phrases import counted
from sigtest.report import prose
from sigtest.report.contest import Contest, Rivals, rivals_of
from sigtest.report.lead import lead
from sigtest.report.standing import Standing

_TIES = "A tie is not proof of equality: it means that these results do not show a difference."


def summary(standing: Standing, contest: Contest) -> list[str]:
    if math.isnan(standing.ranking[0]["mean_rank"]):
        return ["Every run failed, so there is no ranking.", *_missing(standing)]
    if len(standing.names) == 1:
        alone = f"{standing.names[0]} is the only algorithm, so there is nothing to compare."
        return [alone, *_missing(standing)]
    family, focus = standing.family, standing.findings.focus
    subject = contest.leader if standing.focus is None else standing.focus
    sentences = [*lead(standing, contest), *_verdicts(standing, contest, subject)]
    if focus is not None and standing.focus is None:
        sentences.append(f"{label(focus)} has no runs here, so all pairs were compared.")
    sentences += _count(standing) + _scope(standing, subject)
    sentences += prose.pair_notes(family, standing.names)
    sentences += _preparation(standing) + _missing(standing)
    return [*sentences, _TIES] if (family.columns["verdict"] == 0).any() else sentences


def listed(standing: Standing, places: list[int]) -> str:
    return enumerated(standing.names[place] for place in places)


def _verdicts(standing: Standing, contest: Contest, subject: int) -> list[str]:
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
    ties = _ties(standing, contest, subject, rivals)
    # Who else could be the best matters more than who is beaten, unless there is a focus.
    sentences = ties + sentences if standing.focus is None else sentences + ties
    for reason, places in rivals.unsettled.items():
        whom = listed(standing, places)
        sentences.append(f"There was too little to tell {name} from {whom}: {reason}.")
    return sentences


def _ties(standing: Standing, contest: Contest, subject: int, rivals: Rivals) -> list[str]:
    name = standing.names[subject]
    if subject != contest.leader or subject in contest.ruled_out:
        whom = listed(standing, rivals.level)
        return [f"{name} cannot be told apart from {whom}."] if rivals.level else []
    sentences = []
    if open_to := [place for place in rivals.level if place not in contest.ruled_out]:
        whom = listed(standing, open_to)
        sentences.append(f"{name} cannot be told apart from {whom}, which could also be the best.")
    if unlikely := [place for place in rivals.level if place in contest.ruled_out]:
        sentences.append(
            f"In the pairwise tests {name} ties with {listed(standing, unlikely)}, which "
            f"{'is' if len(unlikely) == 1 else 'are'} nonetheless unlikely to be the best."
        )
    return sentences


def _count(standing: Standing) -> list[str]:
    family, level = standing.family, prose.percent(standing.part.level)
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
    part, suite = standing.part, standing.suite
    if not standing.family.methods:
        return []
    design = next(iter(standing.family.methods)).design
    datasets = f"these {counted(part.datasets, 'dataset')}"
    if design is Design.SUITE:
        return [f"The verdicts are about {datasets}, and not about others like them."]
    if design is not Design.DATASETS:
        items = " and items like these" if design is Design.ITEMS else " alone"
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
                f"{part.replicate}s as the evidence, {standing.names[subject]} "
                f"{', and '.join(clauses)}."
            )
    return sentences


def _preparation(standing: Standing) -> list[str]:
    part, sentences = standing.part, []
    if prepared := prose.preparation(part.preparation._replace(kept=None)):
        sentences.append(f"{prepared}.")
    if not part.shared_scale:
        sentences.append("The datasets' scales differ, so their raw scores are not averaged.")
    return sentences


def _missing(standing: Standing) -> list[str]:
    runs, filled = standing.columns("coverage"), standing.part.preparation.filled
    noun = "score" if standing.part.items else "run"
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
