"""A report's sentences: the summary, the methods paragraph and the longer captions."""

import math
from importlib.metadata import version

import numpy as np

from sigtest.analysis.catalogue import CORRECTION_NAMES, OMNIBUS_TESTS
from sigtest.analysis.findings import DatasetTable, Section
from sigtest.analysis.options import Options
from sigtest.analysis.standings import Part, Standing
from sigtest.analysis.text_columns import (
    TOO_FEW_UNITS,
    UNCORRECTED,
    UNKNOWN_RATIO,
    direction_phrase,
)
from sigtest.data.errors import counted
from sigtest.present.values import enumerated, label, number, p_phrase

_VERSION = version("sigtest")
_RATIO_REMEDY = (
    "the folds could be repeated cross-validation, resamples or seeds. Give the sizes of one round "
    "(n_train and n_test), name the repeat column, or choose the test t if the runs are "
    "independent."
)
_CAUTIONS = {
    UNKNOWN_RATIO: (
        f"There are no verdicts, because the test/train ratio is unknown: {_RATIO_REMEDY}"
    ),
    TOO_FEW_UNITS: "Some pairs have too few scores ever to be significant after the correction.",
    UNCORRECTED: "This test treats the folds as independent. If they share training data, it finds "
    "differences that are not there.",
}


def unit(part: Part) -> str:
    return "fold" if part.on_folds else "dataset"


def measure(part: Part) -> str:
    return f"{label(part.measure).strip()} ({direction_phrase(part.higher_better)})"


def title(part: Part) -> str:
    """The labels that tell a part from the others."""
    return ", ".join(f"{label(name)}: {label(value)}" for name, value in part.labels.items())


def percent(share: float) -> str:
    return f"{100 * share:.6g}%"


def summary(section: Section) -> list[str]:
    standing = section.standing
    verdicts = standing.square.verdict[np.triu_indices(len(standing.codes), 1)]
    sentences = _leader(standing)
    if tested := int((~np.isnan(verdicts)).sum()):
        differing = int((np.abs(verdicts) == 1).sum())
        sentences.append(
            f"Of {counted(tested, 'pair')} tested, {differing:,} differ{'s' * (differing == 1)} "
            f"significantly at the {percent(standing.part.level)} level."
        )
    sentences += _omnibus(section) + _missing(section)
    sentences += [text for note, text in _CAUTIONS.items() if note in standing.notes]
    if section.table and section.table.unknown_ratio:
        sentences.append(_no_table_verdicts(section.table))
    return [
        *sentences,
        "A tie is not proof of equality: it means that these results do not show a difference.",
    ]


def _leader(standing: Standing) -> list[str]:
    names, part = standing.algorithms, standing.part
    ranks, leader = standing.ranking["mean_rank"].to_numpy(), label(names[0])
    if math.isnan(ranks[0]):
        return ["Every run failed, so there is no ranking."]
    if len(names) == 1:
        return [f"{leader} is the only algorithm, so there is nothing to compare."]
    level = [
        name
        for name, rank in zip(names[1:], ranks[1:], strict=True)
        if math.isclose(rank, ranks[0])
    ]
    sentences = [
        f"{leader} leads {counted(len(names), 'algorithm')} on "
        f"{counted(part.units, unit(part))} by "
        f"{measure(part)}, with a mean rank of {number(ranks[0], 2).text}"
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


def _omnibus(section: Section) -> list[str]:
    row = section.omnibus
    if math.isnan(row["p_value"]) or row["k"] < 3:
        return []
    degrees = ", ".join(
        f"{round(df, 2):g}" for df in (row["df1"], row["df2"]) if not math.isnan(df)
    )
    statistic = f"{'chi-squared' if math.isnan(row['df2']) else 'F'}({degrees})"
    return [
        f"The {OMNIBUS_TESTS[row['test']].title} finds {'a' if row['significant'] else 'no'} "
        f"difference among the algorithms as a whole: {statistic} = "
        f"{number(row['statistic'], 2).text}, "
        f"{p_phrase(row['p_value'], section.standing.part.level)}."
    ]


def _missing(section: Section) -> list[str]:
    runs = section.coverage
    failed, absent = int(runs["failed"].sum()), int(runs["absent"].sum())
    if not failed + absent:
        return ["No runs are missing."]
    lacking = sorted(
        zip(runs["failed"] + runs["absent"], runs["algorithm"], strict=True), key=lambda r: -r[0]
    )
    kinds = [
        f"{count:,} {kind}" for count, kind in ((failed, "failed"), (absent, "absent")) if count
    ]
    return [
        f"Of {counted(failed + absent + int(runs['present'].sum()), 'run')}, {failed + absent:,} "
        f"{'is' if failed + absent == 1 else 'are'} missing ({', '.join(kinds)}): "
        f"{enumerated((f'{name} ({count:,})' for count, name in lacking if count), 6)}.",
        "Missing runs count neither for nor against an algorithm, which flatters one that fails on "
        "hard problems. Means over different runs are not comparable.",
    ]


def methods(section: Section, options: Options) -> str:
    """A paragraph to paste into a paper."""
    standing, table = section.standing, section.table
    part, test = standing.part, standing.test
    sharing = "every algorithm" if test.locate else "both algorithms of a pair"
    if part.on_folds:
        units = (
            f"{counted(part.units, 'fold')} of one dataset. Each fold that {sharing} completed "
            "was one observation"
        )
    else:
        units = (
            f"{counted(part.units, 'dataset')}. Each dataset was one observation: the "
            "mean over the "
            f"folds that {sharing} completed"
        )
    details = ""
    if standing.ratio > 0:
        details = f", with a test/train ratio of {standing.ratio:.4g}"
    if test.random:
        details = f", with {options.draws:,} draws where it was not exact (seed {options.seed})"
    family = counted(standing.family_size, "comparison") + " of all parts" * (
        options.family == "all"
    )
    sentences = [
        f"We compared {counted(len(standing.codes), 'algorithm')} by {measure(part)} on {units}.",
        f"Pairs were compared with the two-sided {test.title} ({test.source}){details}.",
        f"The test adjusts for all {family}."
        if test.own_adjustment
        else f"The p-values of the family of {family} had {_correction(options.correction)}.",
        f"A difference was significant where the adjusted p was below {part.level:g}.",
    ]
    if _omnibus(section):
        overall = OMNIBUS_TESTS[section.omnibus["test"]]
        ties = ", without a correction for ties" * (
            overall.corrects_ties and not options.tie_correction
        )
        sentences.append(
            f"The omnibus test was the {overall.title} ({overall.source}){ties}; the "
            "pairwise tests "
            "did not depend on it."
        )
    if table and table.tests:
        sentences.append(
            f"Within each dataset, algorithms were compared with {label(table.baseline)} by the "
            f"{_table_test(table)}."
        )
    return " ".join([*sentences, f"We used sigtest {_VERSION}."])


def _correction(name: str) -> str:
    title, source = CORRECTION_NAMES[name]
    return f"the {title} correction ({source})" if source else "no correction"


def _table_test(table: DatasetTable) -> str:
    ratios = " to ".join(dict.fromkeys(f"{r:.4g}" for r in table.ratios[:1] + table.ratios[-1:]))
    ratio = f" and a test/train ratio of {ratios}" if ratios else ""
    family = "over all datasets" if table.one_family else "for each dataset"
    correction = _correction(table.correction)
    return f"{enumerated(table.tests)} on the folds, with {correction} {family}{ratio}"


def _no_table_verdicts(table: DatasetTable) -> str:
    return (
        "The per-dataset table has no verdicts for "
        f"{counted(table.unknown_ratio, 'dataset')}, because "
        f"the test/train ratio is unknown: {_RATIO_REMEDY}"
    )


def table_caption(table: DatasetTable) -> list[str]:
    baseline, spread = label(table.baseline), " ± sd" * bool(np.isfinite(table.std).any())
    sentences = [
        f"Mean{spread} of {measure(table.standing.part)} over each algorithm's own folds, the "
        "best in bold."
    ]
    if table.tests:
        sentences.append(
            f"▲ significantly better and ▼ significantly worse than {baseline} at the "
            f"{percent(table.standing.part.level)} level, by the {_table_test(table)}."
        )
    if table.uncorrected:
        sentences.append(_CAUTIONS[UNCORRECTED])
    if table.unknown_ratio:
        sentences.append(_no_table_verdicts(table))
    elif not table.tests:
        sentences.append(
            "There are no verdicts, because a test within a dataset takes two or more folds."
        )
    return [*sentences, f"W/T/L counts the wins, ties and losses against {baseline}."]
