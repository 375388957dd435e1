"""The record of how a result was got, and its words for the ``method`` column."""

import math
from dataclasses import dataclass

from sigtest.designs.design import Description, Procedure
from sigtest.phrases import capitalised, counted, percent
from sigtest.scores.part import Preparation

_NORMALIZED = {
    "relative": "scores relative to each dataset's typical score",
    "minmax": "scores normalized from each dataset's worst (0) to its best (1)",
    "anchors": "scores normalized by the given table",
}


@dataclass(frozen=True, eq=False)
class Method:
    """How a row of any result was got. Rows that were got alike share one record."""

    procedure: Procedure  # the test, or the aggregate
    design: Description
    alpha: float
    preparation: Preparation
    higher_better: bool | None = None  # of the scores; None where the direction plays no part
    measure: str = ""  # its name, if the scores have one

    # How a test was run.
    relative: bool = False  # scales differ, so each dataset was divided by its typical score
    test_train_ratio: float = 0.0  # 0 where it plays no part, and NaN where it is unknown
    assumed_folds: int = 0  # folds with no repeats were taken for one k-fold run, with this k
    df_capped: bool = False  # against few runs that agree by chance
    every_fold: bool = False  # a test across datasets used their folds, and not just their means
    on_ranks: bool = False
    signed: bool = True  # the statistic changes its sign where x and y are swapped
    tie_correction: bool | None = None
    draws: int | None = None  # with the seed, for a test that may sample
    seed: int | None = None
    may_be_exact: bool = False  # it samples only where it cannot enumerate

    # What a test was asked.
    alternative: str = "two-sided"
    median: bool = False  # the interval is that of diff_median
    rope: float | None = None
    margin: float | None = None
    power: float | None = None

    # How it was corrected for multiple comparisons.
    correction: Procedure | None = None  # the one named "none" has no sources
    family_size: int = 0
    rivals: int | None = None  # in ``best``, the one-sided p was multiplied by this many

    # For a post-hoc test.
    common_units: int | None = None  # those that every algorithm has
    critical_difference: float | None = None  # in mean rank, for a test that has one
    adjusted_for: int | None = None  # the test itself adjusts for all pairs of so many algorithms

    # For an aggregate.
    is_aggregate: bool = False
    interval: Procedure | None = None  # None where there was nothing to aggregate
    baseline: str | None = None  # where the aggregate depends on it
    ceiling: float | None = None  # a gain was turned into the error ``ceiling − score``

    def __str__(self) -> str:
        return "; ".join(_aggregate_clauses(self) if self.is_aggregate else _test_clauses(self))


def direction_phrase(higher_better: bool) -> str:
    return f"{'higher' if higher_better else 'lower'} is better"


def preparation_clauses(preparation: Preparation) -> list[str]:
    clauses = []
    if preparation.kept is not None:
        clauses.append(f"only the {counted(preparation.kept, 'chosen algorithm')}")
    fillers = [] if preparation.fallback is None else [f"the fallback {preparation.fallback}"]
    if preparation.missing not in ("auto", "drop", "refuse"):
        fillers.append("the worst score, on their key or of their own")
    if fillers:
        filled = counted(preparation.filled, "missing run")
        clauses.append(f"{filled} filled with {', else '.join(fillers)}")
    if preparation.missing == "drop":
        clauses.append("missing runs dropped")
    if preparation.across_metrics:
        clauses.append("across metrics, each turned by its own direction")
    if preparation.normalized:
        clauses.append(_NORMALIZED[preparation.normalized])
    return clauses


def interval_phrase(method: Method, kind: str = "interval") -> str:
    """Such as '95% interval over runs, about these datasets'."""
    design = method.design
    opening = f"{percent(1 - method.alpha)} {kind} over"
    if design.sampled_datasets:
        return f"{opening} datasets like these"
    overlap = ", corrected for their overlap" if design.allows_for_overlap else ""
    scope = ", about these datasets" if design.fixed_datasets else ""
    return f"{opening} {_units(design)}{overlap}{scope}"


def _units(design: Description) -> str:
    clusters = " in clusters" if design.allows_for_clusters else ""
    runs = " and independent runs" if design.allows_for_runs else ""
    return f"{design.unit or 'run'}s{clusters}{runs}"


def _aggregate_clauses(method: Method) -> list[str]:
    opening = capitalised(method.procedure.title)
    if method.baseline is not None:
        opening += f" against {method.baseline}"
    if method.ceiling is not None:
        opening += f", on the error {method.ceiling:g} − score"
    clauses = [opening]
    if method.interval is not None:
        clauses.append(interval_phrase(method, method.interval.title))
    clauses += preparation_clauses(method.preparation)
    return [
        *clauses,
        f"for {method.measure or 'the scores'}, {direction_phrase(bool(method.higher_better))}",
    ]


def _test_clauses(method: Method) -> list[str]:
    clauses = [_test_and_units(method)]
    if method.assumed_folds:
        clauses.append(f"assumed to be one {method.assumed_folds}-fold cross-validation")
    if method.df_capped:
        clauses.append("degrees of freedom capped for few runs")
    if method.relative:
        clauses.append(f"{_NORMALIZED['relative']}, as the scales differ")
    clauses += preparation_clauses(method.preparation)
    clauses += _question(method)
    measure = [f"for {method.measure}"] if method.measure else []
    if method.higher_better is not None:
        measure.append(direction_phrase(method.higher_better))
    return [*clauses, ", ".join(measure)] if measure else clauses


def _test_and_units(method: Method) -> str:
    """The test, what it counts, and what its verdict is about."""
    design = method.design
    units = _units(design) if design.paired else "independent runs"
    if design.fixed_datasets or method.every_fold:
        units = f"each dataset's {units}"
    elif design.across_datasets:
        units = "dataset means"
    phrase = f"{capitalised(method.procedure.title)} on {units}"
    if method.common_units is not None:
        phrase += f" (the {method.common_units:,} that every algorithm has)"
    if design.across_datasets:
        phrase += f", about {'these datasets' if design.fixed_datasets else 'datasets like these'}"
    if ratio := method.test_train_ratio:
        phrase += f", test/train ratio {'unknown' if math.isnan(ratio) else f'{ratio:.4g}'}"
    if method.tie_correction is not None:
        phrase += ", tie-corrected" if method.tie_correction else ", no tie correction"
    if method.draws is not None:
        exact = "exact or " if method.may_be_exact else ""
        phrase += f", {exact}{method.draws:,} draws with seed {method.seed}"
    return phrase


def _question(method: Method) -> list[str]:
    """What was asked, and how sure the answer had to be."""
    level = f"level {method.alpha:g}"
    if method.rope is not None:
        return [f"rope ±{method.rope:g}", f"decided above {1 - method.alpha:g}"]
    if method.power is not None:
        return [f"power {method.power:g}", level, *_what_n_counts(method.design)]
    if method.rivals is not None:
        margin = [] if method.margin is None else [f"margin {method.margin:g}"]
        return [f"one-sided against {counted(method.rivals, 'rival')}", *margin, level]
    clauses = []
    if method.alternative != "two-sided":
        clauses.append(f"one-sided, that x − y is {method.alternative} than 0")
    if method.median:
        clauses.append("interval of the Hodges–Lehmann median")
    if method.margin is not None:
        clauses.append(f"margin ±{method.margin:g}")
    if method.adjusted_for is not None:
        clauses.append(f"adjusted for all pairs of {method.adjusted_for} algorithms")
    if method.correction is not None:
        family = counted(method.family_size, "comparison")
        clauses.append(f"{method.correction.title} correction over {family}")
    interval = [] if method.margin is None else [f"{abs(1 - 2 * method.alpha):.4g} interval"]
    return [*clauses, level, *interval]


def _what_n_counts(design: Description) -> list[str]:
    if design.paired and not design.fixed_datasets:
        return []
    if design.unit == "run":
        return ["n counts the runs of both algorithms together"]
    return [f"n counts all the {design.unit}s"]
