"""Everything that a report says of each part. It is computed once, so that all its pieces agree."""

from collections.abc import Callable, Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from sigtest.analysis import no_answer, tables
from sigtest.analysis.catalogue import OMNIBUS_TESTS, PAIR_TESTS, counterpart
from sigtest.analysis.leaderboards.leaderboard import leaderboard
from sigtest.analysis.omnibus import omnibus
from sigtest.analysis.pairs.best import best
from sigtest.analysis.pairs.comparisons import rows_with_verdicts
from sigtest.analysis.pairs.per_dataset import per_dataset
from sigtest.analysis.pairs.ranking import ranking
from sigtest.analysis.pairs.selection import Selection, against, every_pair, for_any_family
from sigtest.analysis.plans import takes_as_suite
from sigtest.analysis.recommendation import Recommendation, recommend
from sigtest.analysis.result_rows import ResultRows, read_each, slices_of
from sigtest.designs.choice import LARGEST_SUITE, design_of_part
from sigtest.designs.datasets import AcrossDatasets
from sigtest.designs.design import Description
from sigtest.limits import MOST_REPORTED, check_means
from sigtest.options import Options
from sigtest.scores.part import Part, Preparation, count_means
from sigtest.scores.preparation import prepare, prepare_parts
from sigtest.stats.arrays import Ints

OPTIONAL = ("medians", "suite", "omnibus", "best", "leaderboard", "datasets", "scores")


@dataclass(frozen=True)
class Experiment:
    """What was measured in one part, and how much of it, as a report or a caption tells it."""

    labels: dict[Hashable, Hashable]
    measure: Hashable
    higher_better: bool
    design: Description
    datasets: int  # that have any score
    units: tuple[int, int]  # the fewest and most that an algorithm has on a dataset
    items: int  # over all its datasets; 0 in other designs
    clusters: int
    runs: tuple[int, int]  # the fewest and most that scored the items; (0, 0) if there are none
    shared_scale: bool  # if not, a raw average over datasets means little
    preparation: Preparation
    alpha: float


@dataclass(frozen=True)
class Findings:
    """One part's result frames. Each has the columns of the public method of its name.

    Methods and notes are still records in them. A frame that was not asked for is None.
    """

    experiment: Experiment
    baseline: Hashable  # the one that was named, else the focus, else the best ranked
    focus: Hashable | None
    pairs: pd.DataFrame  # all pairs
    ranking: pd.DataFrame
    coverage: pd.DataFrame
    versus: pd.DataFrame | None = None  # the others against the focus, as a family of their own
    suite: pd.DataFrame | None = None  # the pairs under suite_t, where there are few datasets
    omnibus: pd.DataFrame | None = None
    best: pd.DataFrame | None = None
    leaderboard: pd.DataFrame | None = None
    datasets: pd.DataFrame | None = None  # the rows of ``per_dataset``
    scores: pd.DataFrame | None = None  # dataset means, or the scores of one dataset; never items

    @cached_property
    def recommendation(self) -> Recommendation:
        pairs = self.pairs
        if self.versus is not None and self.focus in self.ranking["algorithm"].tolist():
            pairs = self.versus
        return recommend(self.ranking, pairs, self.best, self.leaderboard, self.experiment.datasets)


def findings(
    parts: Sequence[Part],
    options: Options,
    baseline: Hashable | None = None,
    focus: Hashable | None = None,
    wanted: Collection[str] = OPTIONAL,
) -> list[Findings]:
    """``wanted`` names the optional frames of ``Findings`` that are to be computed.

    "medians" stands for the Hodges–Lehmann intervals of the pairs that Wilcoxon's test compares.
    """
    tests = _tests(parts, options["test"], wanted)
    if {"datasets", "scores"} & set(wanted):
        check_means(count_means(parts), MOST_REPORTED, "A report with its tables of scores")
    named = [parts[0].code_of(name) for name in (baseline, focus) if name is not None]
    interval = options["interval"] or ("auto" if "medians" in wanted else "mean")
    for_pairs = options | {"test": tests.pairs, "interval": interval}

    pairs = rows_with_verdicts(every_pair(parts), for_pairs)
    if pairs["significance"].isna().all():
        no_answer.refuse_unknown_ratio(pairs)
        no_answer.refuse_too_little(pairs)
    no_answer.warn_of_gaps(parts, options)
    ranked = ranking(pairs, for_pairs)
    algorithms = parts[0].all_algorithms
    first_rows = [rows.start for rows in slices_of(ranked.part, len(parts))]
    best_ranked = algorithms.get_indexer(ranked["algorithm"].take(first_rows)).tolist()
    baselines = named[:1] * len(parts) or best_ranked

    experiments = [describe(part, for_pairs) for part in parts]
    if options["normalize"] is False:  # which asks for raw averages
        experiments = [replace(experiment, shared_scale=True) for experiment in experiments]

    def select(some: Sequence[Part]) -> Selection:
        """The pairs that the report is about."""
        return every_pair(some) if focus is None else against(some, focus)

    for_subject = for_pairs if focus is None else for_any_family(for_pairs)
    subject = pairs if focus is None else rows_with_verdicts(select(parts), for_subject)
    for_others = for_any_family(options)
    analyses: dict[str, Callable[[], Sequence[pd.DataFrame | None]]] = {
        "suite": lambda: _suite(parts, select, subject, for_subject),
        "omnibus": lambda: omnibus(parts, options | {"test": tests.omnibus}).by_part(),
        "best": lambda: best(parts, for_others | {"test": tests.best}).by_part(),
        "leaderboard": lambda: leaderboard(parts, options).by_part(),
        "datasets": lambda: _datasets(parts, baselines, for_others | {"test": tests.datasets})[1],
        "scores": lambda: list(map(_scores, parts, experiments)),
    }
    frames = {name: analyse() for name, analyse in analyses.items() if name in wanted}
    frames |= {
        "pairs": pairs.by_part(),
        "ranking": ranked.by_part(),
        "coverage": tables.coverage(parts).by_part(),
    }
    if focus is not None:
        frames["versus"] = subject.by_part()
    baseline_names = algorithms.take(baselines).tolist()
    return [
        Findings(experiment, baseline_names[at], focus, **{n: f[at] for n, f in frames.items()})  # type: ignore[arg-type]
        for at, experiment in enumerate(experiments)
    ]


def table_findings(parts: Sequence[Part], baseline: Hashable, options: Options) -> list[Findings]:
    """The findings for the table of datasets alone, whose verdicts follow every option."""
    ranked = findings(parts, options | {"test": "auto", "correction": "none"}, baseline, wanted=())
    rows, frames = _datasets(parts, [parts[0].code_of(baseline)] * len(parts), options)
    no_answer.refuse_unknown_ratio(rows)
    return [replace(own, datasets=frame) for own, frame in zip(ranked, frames, strict=True)]


def describe(part: Part, options: Options) -> Experiment:
    scores = part.scores
    named = PAIR_TESTS.get(counterpart(options["test"], PAIR_TESTS))
    design, datasets = design_of_part(scores, takes_as_suite(named))
    return Experiment(
        labels=part.label_values,
        measure="score" if part.preparation.across_metrics else part.metric.name,
        higher_better=part.higher_better,
        design=design.description,
        datasets=int(datasets.number[0]),
        units=_fewest_and_most(scores.means.counts),
        items=scores.values.shape[1] if part.unit == "item" else 0,
        clusters=int(scores.clusters.sum()) if "cluster" in scores.labels else 0,
        runs=(0, 0) if scores.run_spread is None else _fewest_and_most(scores.run_spread.n),
        shared_scale=part.shared_scale,
        preparation=part.preparation,
        alpha=options["significance_level"],
    )


def _fewest_and_most(counts: Ints) -> tuple[int, int]:
    counts = counts[counts > 0]
    return (int(counts.min()), int(counts.max())) if len(counts) else (0, 0)


class _Tests(NamedTuple):
    """The value of ``test`` for each analysis of a report."""

    pairs: str
    omnibus: str
    best: str
    datasets: str


def _tests(parts: Sequence[Part], name: str, wanted: Collection[str]) -> _Tests:
    """A named test goes where it fits. One across datasets seldom fits the folds within each."""
    pairs = counterpart(name, PAIR_TESTS)
    # Only the plain t-test carries over to everything, since it declares the scores independent.
    others = name if name == "t" and parts[0].unit != "run" else "auto"
    overall = name if name in OMNIBUS_TESTS else counterpart(others, OMNIBUS_TESTS)
    if pairs == "auto" or any(issubclass(d, AcrossDatasets) for d in PAIR_TESTS[pairs].designs):
        return _Tests(pairs, overall, others, others)
    # A test within one dataset fits the table of several, if that is all that is shown.
    table_alone = set(wanted) == {"datasets"} and any(part.n_datasets > 1 for part in parts)
    return _Tests("auto" if table_alone else pairs, overall, others, pairs)


def _suite(
    parts: Sequence[Part],
    select: Callable[[Sequence[Part]], Selection],
    pairs: ResultRows,
    options: Options,
) -> list[pd.DataFrame | None]:
    """The verdicts about these very datasets, where most pairs had too few for a rank test."""
    frames: list[pd.DataFrame | None] = [None] * len(parts)
    if not parts[0].unit or options["test"] != "auto":
        return frames
    by_t_test = read_each(pairs["method"], lambda m: m.design.sampled_datasets and not m.on_ranks)
    mostly = np.bincount(pairs.part, np.where(by_t_test, 1, -1), len(parts)) > 0
    few = [at for at in np.flatnonzero(mostly).tolist() if parts[at].n_datasets <= LARGEST_SUITE]
    if not few:
        return frames
    # A named test takes the scores as they are, so scales that differ are evened out first.
    rescaled = [
        prepare(part, options | {"normalize": "relative"})
        if options["normalize"] is None and not part.shared_scale
        else part
        for part in parts
    ]
    rows = rows_with_verdicts(
        select(rescaled), options | {"test": "suite_t", "interval": None}
    ).by_part()
    for at in few:
        if rows[at]["significance"].notna().any():
            frames[at] = rows[at]
    return frames


def _datasets(
    parts: Sequence[Part], baselines: Sequence[int], options: Options
) -> tuple[ResultRows, list[pd.DataFrame]]:
    """The rows of the table of datasets, together and for each part.

    Across metrics, the table shows each dataset's own scores in their own direction.
    """
    if not options["across_metrics"] or options["normalize"] is not None:
        rows = per_dataset(parts, baselines, options)
        return rows, rows.by_part()

    def by_labels(part: Part) -> tuple[int, ...]:
        return tuple(int(part.labels[name].codes[0]) for name in parts[0].labels)

    by_metric = prepare_parts(parts[0].results, options | {"across_metrics": False})
    position = {by_labels(part): at for at, part in enumerate(parts)}
    part_of = [position[by_labels(part)] for part in by_metric]
    rows = per_dataset(by_metric, [baselines[at] for at in part_of], options)
    frames: list[list[pd.DataFrame]] = [[] for _ in parts]
    for at, frame in zip(part_of, rows.by_part(), strict=True):
        # A failed run with no metric is listed under every metric, also those of other datasets.
        has_scores = frame["mean"].notna().groupby(frame["dataset_number"]).transform("any")
        frames[at].append(frame[has_scores])
    return rows, [pd.concat(own) for own in frames]


def _scores(part: Part, experiment: Experiment) -> pd.DataFrame | None:
    """Each dataset's means; or, with one dataset, each score. Items are too many to list."""
    if experiment.datasets > 1:
        means = part.scores.means.values.T
        dataset, algorithm = np.nonzero(~np.isnan(means))
        columns = {
            "dataset": tables.dataset_names([part]).take(dataset),
            "algorithm": part.all_algorithms.take(part.algorithms[algorithm]),
            "score": means[dataset, algorithm],
        }
        return pd.DataFrame(columns)
    return None if part.unit == "item" else tables.listed_scores([part]).by_part()[0]
