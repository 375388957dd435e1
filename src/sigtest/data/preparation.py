"""The options that choose, fill and rescale scores before any analysis sees them."""

import unicodedata
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.labels import examples_of
from sigtest.columns.results import Results
from sigtest.columns.rows import Rows
from sigtest.data import filling, scales
from sigtest.data.design import PAIRED_BY, Design, Preparation, read_design
from sigtest.data.direction import read_measures
from sigtest.errors import Keyword, ResultsError
from sigtest.options import Options
from sigtest.phrases import listing, shown, suggestion
from sigtest.stats.arrays import Bools

WORST_IF_FAILED = "worst if failed"
"""A leaderboard's ``missing="auto"``: failed runs are filled, and absent ones are not."""


@dataclass(frozen=True)
class Prepared:
    given: Rows  # of the chosen algorithms, before any run was filled
    rows: Rows
    within: Design  # of one dataset
    record: Preparation
    higher_better: bool | None  # set where the scores no longer point as their measure does


def prepare(results: Results, options: Options) -> Prepared:
    rows = results.rows(options["by"])
    results.refuse_pooled_directions(rows)
    sized = all(
        options.get(size) is not None or size in rows.sizes for size in ("n_train", "n_test")
    )
    rows, within = read_design(rows, sized=sized)
    normalize, upward = options["normalize"], None
    # Turning and anchoring act on each score alone, so they may as well come before the filling.
    if isinstance(normalize, pd.DataFrame):
        rows, upward = _anchored(results, rows, normalize, options["higher_better"])
        normalize = "anchors"
    elif options["across_metrics"]:
        signs = np.where(_row_directions(results, rows, options["higher_better"]), 1, -1)
        rows, upward = replace(rows, scores=signs * rows.scores), True
        normalize = "minmax" if normalize is None else normalize
    if options["across_metrics"]:
        rows = _without_metric(rows)

    def directions(rows: Rows) -> Bools:
        if upward is None:
            return _row_directions(results, rows, options["higher_better"])
        return np.full(len(rows.scores), upward)

    everyone, roles, missing = rows, PAIRED_BY[within], options["missing"]
    if options["algorithms"] is not None:
        rows = _chosen(rows, options["algorithms"])
    given, fallback = rows, options["fallback"]
    if fallback is not None or missing in ("worst", "refuse"):
        rows = filling.completed(rows.in_order(), roles)
    if fallback is not None:
        rows = filling.with_fallback(rows, _chosen(everyone, [fallback]).in_order(), roles)
    if missing in ("worst", WORST_IF_FAILED):
        rows = filling.with_worst(rows, directions(rows), roles)
    elif missing == "refuse":
        filling.refuse_gaps(rows, roles)
    if normalize == "relative":
        rows = scales.relative(rows, results.precision)
    elif normalize == "minmax":
        rows, upward = scales.minmax(rows, directions(rows), results.precision), True
    record = Preparation(
        kept=None if options["algorithms"] is None else rows.keys["algorithm"].size,
        fallback=None if fallback is None else str(fallback),
        missing=missing,
        across_metrics=bool(options["across_metrics"]),
        normalized=normalize or None,
    )
    return Prepared(given, rows, within, record, upward)


def code_of(algorithms: "pd.Index[Any]", algorithm: Hashable) -> int:
    known = algorithms.tolist()
    if isinstance(algorithm, str) and algorithm not in known:
        same = unicodedata.normalize("NFC", algorithm)
        spellings = (name for name in known if isinstance(name, str))
        algorithm = next(
            (n for n in spellings if unicodedata.normalize("NFC", n) == same), algorithm
        )
    if algorithm not in known:
        raise ResultsError(
            f"There is no algorithm {shown(algorithm)}.{suggestion(algorithm, known)} "
            f"The algorithms are {listing(known, 12)}."
        )
    return known.index(algorithm)


def _row_directions(results: Results, rows: Rows, given: Any) -> Bools:
    measured = read_measures(results, rows)
    return measured.higher_better(given)[measured.part]


def _chosen(rows: Rows, algorithms: Sequence[Hashable]) -> Rows:
    labels = rows.keys["algorithm"]
    known = labels.of(slice(None))
    codes = np.array(list(dict.fromkeys(code_of(known, name) for name in algorithms)))
    places = np.full(labels.size, -1)
    places[codes] = np.arange(len(codes))
    chosen = labels._replace(codes=places[labels.codes], order=labels.order[codes])
    return rows.with_keys(algorithm=chosen).take(chosen.codes >= 0)


def _anchored(results: Results, rows: Rows, anchors: pd.DataFrame, given: Any) -> tuple[Rows, bool]:
    """The rescaled rows, and whether 1 is the better end. It is, unless the measure says not."""
    zero, one = scales.read_anchors(rows, anchors)
    measured = read_measures(results, rows)
    evident = measured.evident(given)[measured.part]
    upward = np.ones(len(evident), dtype=bool)
    if evident.any():
        upward[evident] = (
            _row_directions(results, rows.take(evident), given) == (one > zero)[evident]
        )
    if upward.any() and not upward.all():
        better, worse = (rows.label("dataset", int(side.argmax())) for side in (upward, ~upward))
        raise ResultsError(
            "In the table given as ",
            Keyword("normalize"),
            f", the second score is the better one for {better} but the worse for {worse}. Put "
            "the worse score first for every dataset.",
        )
    return scales.rescaled(rows, zero, one - zero, results.precision), bool(upward.all())


def _without_metric(rows: Rows) -> Rows:
    """Rows whose datasets each have one metric, which then need not split them."""
    if "metric" not in rows.parts:
        return rows
    metric = rows.parts["metric"]
    pooled = replace(rows, parts={name: at for name, at in rows.parts.items() if name != "metric"})
    (dataset, count), scored = pooled.numbered("dataset"), ~np.isnan(rows.scores)
    own = metric.codes[examples_of(dataset, count)]
    own[dataset[scored]] = metric.codes[scored]
    foreign = metric.codes != own[dataset]
    if (foreign & scored).any():
        row = int((foreign & scored).argmax())
        where = f"the dataset {rows.label('dataset', row)}" if "dataset" in rows.keys else "there"
        raise ResultsError(
            Keyword("across_metrics", True),
            f" takes one metric for each dataset, but {where} has "
            f"{listing(metric.of(np.unique(metric.codes[dataset == dataset[row]])))}, which are no "
            "independent evidence. Keep one for each dataset, or leave the option out.",
        )
    return pooled.take(~foreign)
