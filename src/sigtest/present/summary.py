"""The sentences that open a report."""

import math

import numpy as np

from sigtest.analysis import text_columns as notes
from sigtest.analysis.catalogue import OMNIBUS_TESTS
from sigtest.analysis.findings import Section
from sigtest.analysis.standings import Standing
from sigtest.phrases import counted
from sigtest.present import prose
from sigtest.present.values import enumerated, label, number, p_phrase

_CAUTIONS = {
    notes.UNKNOWN_RATIO: f"There are no verdicts, because {prose.UNKNOWN_RATIO}",
    notes.TOO_FEW_SHARED: "Some pairs share too few scores to be tested.",
    notes.TOO_FEW_UNITS: "Some pairs have too few scores ever to be significant with this test.",
    notes.UNCORRECTED: prose.UNCORRECTED,
}
_TIES = "A tie is not proof of equality: it means that these results do not show a difference."


def summary(section: Section) -> list[str]:
    standing = section.standing
    verdicts = standing.square.verdict[np.triu_indices(len(standing.codes), 1)]
    sentences = _leader(standing)
    if tested := int((~np.isnan(verdicts)).sum()):
        differing = int((np.abs(verdicts) == 1).sum())
        sentences.append(
            f"Of {counted(tested, 'pair')} tested, {differing:,} differ{'s' * (differing == 1)} "
            f"significantly at the {prose.percent(standing.part.level)} level."
        )
    if section.has_omnibus:
        sentences.append(_omnibus(section))
    sentences += _missing(section)
    sentences += [text for note, text in _CAUTIONS.items() if note in standing.notes]
    if section.table and section.table.unknown_ratio:
        sentences.append(prose.no_table_verdicts(section.table))
    return [*sentences, _TIES]


def _leader(standing: Standing) -> list[str]:
    names, part = standing.algorithms, standing.part
    ranks, leader = standing.ranking["mean_rank"].to_numpy(), label(names[0])
    if math.isnan(ranks[0]):
        return ["Every run failed, so there is no ranking."]
    if len(names) == 1:
        return [f"{leader} is the only algorithm, so there is nothing to compare."]
    level = [names[place] for place in range(1, len(names)) if math.isclose(ranks[place], ranks[0])]
    ran, units = standing.ranking["n"].iloc[0], counted(part.units, part.unit)
    sentences = [
        f"{leader} leads {counted(len(names), 'algorithm')} on "
        f"{f'{ran:,} of the ' * int(ran < part.units)}{units} by {prose.measure(part)}, "
        f"with a mean rank of {number(ranks[0], 2).text}"
        + (f", which it shares with {enumerated(level)}." if level else ".")
    ]
    verdicts = standing.square.verdict[0, 1:]
    for holds, relation, everyone in (
        (verdicts == 0, "cannot be told apart from", "any of the others"),
        (verdicts == 1, "is significantly better than", "all the others"),
        (verdicts == -1, "is nonetheless significantly worse than", "all the others"),
        (np.isnan(verdicts), "could not be tested against", "any of the others"),
    ):
        if rivals := [names[1 + place] for place in np.flatnonzero(holds).tolist()]:
            many = holds.all() and len(rivals) > 3
            sentences.append(f"It {relation} {everyone if many else enumerated(rivals)}.")
    return sentences


def _omnibus(section: Section) -> str:
    row, part = section.omnibus, section.standing.part
    degrees = ", ".join(
        f"{round(row[df], 2):g}" for df in ("df1", "df2") if not math.isnan(row[df])
    )
    statistic = f"{'chi-squared' if math.isnan(row['df2']) else 'F'}({degrees})"
    return (
        f"On {counted(row['n'], part.unit)}, the {OMNIBUS_TESTS[row['test']].title} finds "
        f"{'a' if row['significant'] else 'no'} difference among the algorithms as a whole: "
        f"{statistic} = {number(row['statistic'], 2).text}, {p_phrase(row['p_value'], part.level)}."
    )


def _missing(section: Section) -> list[str]:
    runs = section.coverage
    failed, absent = int(runs["failed"].sum()), int(runs["absent"].sum())
    if not (missing := failed + absent):
        return ["No runs are missing."]
    counts = zip(runs["failed"] + runs["absent"], runs["algorithm"], strict=True)
    lacking = [f"{name} ({n:,})" for n, name in sorted(counts, key=lambda row: -row[0]) if n]
    kinds = [f"{n:,} {kind}" for n, kind in ((failed, "failed"), (absent, "absent")) if n]
    return [
        f"Of {counted(missing + int(runs['present'].sum()), 'run')}, {missing:,} "
        f"{'is' if missing == 1 else 'are'} missing ({', '.join(kinds)}): "
        f"{enumerated(lacking, 6)}.",
        "Missing runs count neither for nor against an algorithm, which flatters one that fails on "
        "hard problems. Means over different runs are not comparable.",
    ]
