"""A report's methods paragraph, to paste into a paper."""

import math
from collections import Counter
from importlib.metadata import version

from sigtest.analysis.method import Method, interval_phrase
from sigtest.display import prose
from sigtest.display.values import number, p_phrase
from sigtest.notes import Note
from sigtest.phrases import counted
from sigtest.report.cells import Sentence
from sigtest.report.dataset_table import adjustment_within, methods_within
from sigtest.report.ranked_findings import RankedFindings, Row

_VERSION = version("sigtest")
HODGES_LEHMANN = "Hodges and Lehmann 1963"


def methods(ranked: RankedFindings) -> list[Sentence]:
    experiment = ranked.experiment
    sentences = [
        Sentence(
            f"We compared {counted(len(ranked.names), 'algorithm')} by "
            f"{prose.measure(experiment)} on {prose.extent(experiment)}"
        )
    ]
    if prepared := prose.preparation(experiment):
        sentences.append(Sentence(prepared))
    sentences += _pairs(ranked) if ranked.family.methods else [Sentence("No pair could be tested")]
    if ranked.suite is not None:
        suite = ranked.suite.methods
        answer = f"The answer for these datasets alone is by {prose.tests(suite)}"
        if not experiment.shared_scale:
            answer += " on relative scores"
        sentences.append(Sentence(answer, prose.sources(suite)))
    if ranked.omnibus:
        sentences += _omnibus(ranked, ranked.omnibus)
    sentences += _leaders(ranked) + _within(ranked) + _definitions(ranked)
    return [*sentences, Sentence(f"We used sigtest {_VERSION}")]


def _pairs(ranked: RankedFindings) -> list[Sentence]:
    used, focus = ranked.family.methods, ranked.focus
    usual = next(iter(used))
    sentences = [Sentence(_observations(ranked, usual))]
    counts = Counter[str]()
    for method, rows in used.items():
        counts[method.procedure.name] += rows
    for name, rows in counts.items():
        alike = [method for method in used if method.procedure.name == name]
        which = "Pairs" if focus is None else f"Pairs with {ranked.names[focus]}"
        if len(counts) > 1:
            which = f"Of the {which[0].lower()}{which[1:]}, {rows:,}"
        verb = "was" if len(counts) > 1 and rows == 1 else "were"
        text = f"{which} {verb} compared by the two-sided {alike[0].procedure.title}"
        text += prose.ratio(alike)
        if alike[0].draws is not None:
            text += f", with {alike[0].draws:,} draws where it was not exact (seed {alike[0].seed})"
        sentences.append(Sentence(text, prose.sources(alike)))
    if folds := {method.assumed_folds for method in used} - {0}:
        sentences.append(
            Sentence(f"The folds were taken for one {max(folds)}-fold cross-validation")
        )
    if any(method.relative for method in used):
        relative = "As scales differ, t-tests took scores relative to each dataset's typical score"
        sentences.append(Sentence(relative))
    if ranked.experiment.shared_scale and any(method.median for method in used):
        median = "Under Wilcoxon's test, a pair's difference is the Hodges–Lehmann median"
        sentences.append(Sentence(median, (HODGES_LEHMANN,)))
    if ranked.family.has_note(Note.FAILURES_COUNTED):
        failures = (
            "Where the better of a pair failed on whole datasets, the test was repeated with those "
            "as its largest losses, and the larger p was kept"
        )
        if ranked.experiment.items:
            failures = (
                "Where the better of a pair failed on some items, the test was repeated with the "
                "worst score for those, and the larger p was kept"
            )
        sentences.append(Sentence(failures))
    if any(method.df_capped for method in used) and usual.design.paired:
        capped = "The degrees of freedom were capped at those that equal variances would give"
        sentences.append(Sentence(capped))
    if ranked.family.has_note(Note.SHARED_RUNS):
        shared = (
            "Where the runs may have had an effect across the datasets (an F-test's p below 0.25, "
            "or below 1/(n − 1) for n under five runs), a difference also had to hold under "
            "Welch's test on each run's mean over the datasets"
        )
        sentences.append(Sentence(shared, ("Welch 1947",)))
    return sentences + _decision(ranked, usual)


def _decision(ranked: RankedFindings, usual: Method) -> list[Sentence]:
    if usual.family_size == 1:
        return [Sentence(f"A difference was significant where p was below {usual.alpha:g}")]
    family = counted(usual.family_size, "comparison")
    if usual.family_size > ranked.family.tested.sum():
        family += " of all parts"
    corrected = f"The p-values of the family of {family} had {prose.adjustment(usual)}"
    return [
        Sentence(corrected, usual.correction.sources)
        if usual.correction
        else Sentence(f"The test adjusts for all {family}"),
        Sentence(f"A difference was significant where the adjusted p was below {usual.alpha:g}"),
    ]


def _observations(ranked: RankedFindings, method: Method) -> str:
    """A sentence on what the test took as one observation."""
    sharing = "both algorithms of a pair" if method.common_units is None else "every algorithm"
    inner_unit = method.design.unit
    if not method.design.paired:
        return "Each run was one observation, and runs were not paired"
    if method.design.fixed_datasets:
        return (
            "The datasets were fixed and weighed equally, and standard errors came from their "
            f"{inner_unit}s{_allowance(method, ', allowing for')}"
        )
    if method.design.sampled_datasets and ranked.experiment.units[1] > 1:
        over = (
            "each algorithm's own runs"
            if inner_unit == "run"
            else f"the {inner_unit}s that {sharing} completed"
        )
        return f"Each dataset was one observation: the mean over {over}"
    unit = "dataset" if method.design.sampled_datasets else inner_unit
    text = f"Each {unit} that {sharing} completed was one observation"
    return text + _allowance(method, ", and standard errors allowed for")


def _allowance(method: Method, opening: str) -> str:
    design = method.design
    allowed = [
        name
        for name, holds in (
            ("clusters", design.allows_for_clusters),
            ("runs", design.allows_for_runs),
        )
        if holds
    ]
    return f"{opening} {' and '.join(allowed)}" if allowed else ""


def _omnibus(ranked: RankedFindings, row: Row) -> list[Sentence]:
    method = row["method"]
    degrees = ", ".join(f"{round(row[df], 2):g}" for df in ("df1", "df2") if math.isfinite(row[df]))
    statistic = f"{'chi-squared' if math.isnan(row['df2']) else 'F'}({degrees})"
    p = p_phrase(row["p_value"], method.alpha)
    ties = ", with no tie correction" if method.tie_correction is False else ""
    outcome = Sentence(
        f"The omnibus test, on which the pairwise tests did not depend, finds "
        f"{'a' if row['significant'] else 'no'} difference among the algorithms as a whole: "
        f"{statistic} = {number(row['statistic'], 2).text}, {p}, "
        f"by the {method.procedure.title} on "
        f"{counted(row['n'], prose.unit(ranked.experiment))}{ties}",
        method.procedure.sources,
    )
    return [outcome, *(Sentence(f"In that test, {note!s}") for note in row["note"])]


def _leaders(ranked: RankedFindings) -> list[Sentence]:
    """Sentences on the leaderboard's intervals, and on the test of who could be the best."""
    sentences = []
    for row in ranked.leaderboard[:1]:
        aggregate, interval = row["method"].procedure, row["method"].interval
        if not math.isnan(row["ci_low"]):
            phrase = interval_phrase(row["method"], interval.title)
            text = f"Each algorithm's {aggregate.title} has a {phrase}"
            sentences.append(Sentence(text, aggregate.sources + interval.sources))
    tested = [row["method"] for row in ranked.rows("best") if not math.isnan(row["p_value"])]
    if tested:
        text = (
            "An algorithm could be the best unless a rival was significantly better by "
            f"{prose.tests(tested)}, one-sided"
        )
        if tested[0].rivals > 1:
            text += f", with p multiplied by the number of rivals ({tested[0].rivals:,})"
        sentences.append(Sentence(text))
    return sentences


def _within(ranked: RankedFindings) -> list[Sentence]:
    """A sentence on the tests within each dataset, which the per-dataset table shows."""
    within = methods_within(ranked)
    if not within or ranked.baseline is None or ranked.experiment.datasets == 1:
        return []
    adjustment = adjustment_within(ranked, within)
    correction = within[0].correction if adjustment else None
    text = (
        f"Within each dataset, algorithms were compared with {ranked.names[ranked.baseline]} "
        f"by {prose.tests(within)}{prose.ratio(within)}{adjustment}"
    )
    return [Sentence(text, prose.sources(within) + (correction.sources if correction else ()))]


def _definitions(ranked: RankedFindings) -> list[Sentence]:
    used = [*ranked.family.methods, *methods_within(ranked)]
    used += ranked.suite.methods if ranked.suite else []
    definitions = {method.procedure.name: method.procedure.definition for method in used}
    return [Sentence(text) for _, text in sorted(definitions.items()) if text]
