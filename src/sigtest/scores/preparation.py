"""From validated results to their parts, with the algorithms chosen, gaps filled and scales set."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.labels import examples_of
from sigtest.columns.results import Results
from sigtest.columns.rows import Rows
from sigtest.errors import Keyword, ResultsError
from sigtest.limits import check_cells
from sigtest.options import Options
from sigtest.phrases import listing
from sigtest.scores import missing, scales
from sigtest.scores.metric import read_metrics
from sigtest.scores.part import Part, Preparation, code_of
from sigtest.scores.units import find_unit, shared_keys
from sigtest.stats.arrays import Bools, Ints, positions_by_key

_WORST_IF_FAILED = "worst if failed"  # failed runs are filled, and absent ones are not


def prepare_parts(results: Results, options: Options) -> list[Part]:
    """The parts in the order of their labels, each prepared as the options say."""
    parts = _split(results, options)
    if _fills_absent_runs(options):
        keys = shared_keys(parts[0].unit)
        cells = sum(len(part.algorithms) * part.rows.numbered(*keys)[1] for part in parts)
        check_cells(cells, "A score for every algorithm on every key")
    return [prepare(part, options) for part in parts]


def prepare(part: Part, options: Options) -> Part:
    """Fill a part's missing runs and then rescale it, starting from its unfilled rows."""
    keys, how = shared_keys(part.unit), options["missing"]
    anchored = isinstance(options["normalize"], pd.DataFrame)
    normalize = "anchors" if anchored else options["normalize"]
    if normalize is None and options["across_metrics"]:
        normalize = "minmax"

    def holding(rows: Rows) -> Part:
        return replace(part, rows=rows, preparation=Preparation())

    rows = part.unfilled_rows
    if _fills_absent_runs(options):
        rows = missing.with_absent_as_failed(rows.in_order(), keys)
    if part.fallback_rows is not None:
        rows = missing.with_fallback(rows, part.fallback_rows.in_order(), keys)
    if how in ("worst", _WORST_IF_FAILED):
        rows = missing.with_worst(rows, holding(rows).higher_better, keys)
    elif how == "refuse":
        missing.refuse_failed_runs(rows, keys, part.where())

    if normalize == "relative":
        rows = scales.relative(rows, holding(rows).unit_rows.rows, part.results.precision)
    elif normalize == "minmax":
        raw = holding(rows)
        rows = scales.minmax(rows, raw.unit_rows.rows, raw.higher_better, part.results.precision)

    preparation = Preparation(
        kept=None if options["algorithms"] is None else rows.keys["algorithm"].size,
        fallback=None if options["fallback"] is None else str(options["fallback"]),
        missing=how,
        filled=0 if rows.filled is None else int(rows.filled.sum()),
        across_metrics=bool(options["across_metrics"]),
        normalized=normalize or None,
    )
    if rows is part.rows and preparation == part.preparation:
        return part
    return replace(part, rows=rows, preparation=preparation)


def with_failures_as_worst(part: Part, options: Options) -> Part:
    """Under ``missing="auto"``, give each failed run the worst score on its key."""
    if options["missing"] != "auto" or not part.has_failed_runs.any():
        return part
    return prepare(part, options | {"missing": _WORST_IF_FAILED})


def _fills_absent_runs(options: Options) -> bool:
    return options["fallback"] is not None or options["missing"] in ("worst", "refuse")


def _split(results: Results, options: Options) -> list[Part]:
    """The parts, after the steps that need the whole table and before those that do not."""
    sizes = _given_sizes(results, options)
    if options["across_metrics"]:
        results = results.with_metric()
    rows = results.rows(options["by"])
    results.refuse_pooled_directions(rows)
    rows, unit = find_unit(rows, sized=len(sizes.keys() | rows.sizes.keys()) == 2)
    rows, imposed_direction = _with_one_direction(results, rows, options)
    if options["across_metrics"]:
        rows = _without_metric(rows)

    everyone = rows
    if options["algorithms"] is not None:
        rows = _of_algorithms(rows, options["algorithms"])
    positions = _positions_of_parts(rows)
    metrics = read_metrics(results, rows, positions, options["higher_better"])
    fallbacks = _fallback_rows(everyone, options["fallback"])

    parts = []
    for at, metric in zip(positions, metrics, strict=True):
        own = replace(rows, parts={}).take(at)
        labels = {name: column.take(at).take(slice(1)) for name, column in rows.parts.items()}
        algorithm = own.keys["algorithm"]
        # A lone part also has the algorithms whose rows all lack their labels.
        codes = np.arange(algorithm.size) if len(positions) == 1 else np.unique(algorithm.codes)
        fallback_rows = None
        if fallbacks is not None:
            key = tuple(int(label.codes[0]) for label in labels.values())
            fallback_rows = fallbacks.get(key) or own.take(slice(0))
        part = Part(
            results=results,
            labels=labels,
            metric=metric,
            unit=unit,
            algorithms=codes,
            rows=own,
            unfilled_rows=own,
            fallback_rows=fallback_rows,
            sizes=sizes,
            preparation=Preparation(),
            imposed_direction=imposed_direction,
        )
        parts.append(part)
    return parts


def _positions_of_parts(rows: Rows) -> list[Ints | slice]:
    if all(column.size == 1 for column in rows.parts.values()):
        return [slice(None)]
    return [positions for _, positions in positions_by_key(rows.numbered()[0])]


def _given_sizes(results: Results, options: Options) -> dict[str, float]:
    """n_train and n_test, where they are options and not columns."""
    given: dict[str, Any] = {"n_train": options["n_train"], "n_test": options["n_test"]}
    sizes = {role: float(size) for role, size in given.items() if size is not None}
    if sizes and len(sizes.keys() | results.rows(options["by"]).sizes.keys()) < 2:
        raise ResultsError(
            "Give both ",
            Keyword("n_train"),
            " and ",
            Keyword("n_test"),
            ": the test needs their ratio.",
        )
    return sizes


def _of_algorithms(rows: Rows, algorithms: Sequence[Hashable]) -> Rows:
    """The rows of these algorithms, whose codes now follow the order in which they are listed."""
    labels = rows.keys["algorithm"]
    known = labels.of(slice(None))
    old_codes = np.array(list(dict.fromkeys(code_of(known, name) for name in algorithms)))
    new_code = np.full(labels.size, -1)
    new_code[old_codes] = np.arange(len(old_codes))
    chosen = labels._replace(codes=new_code[labels.codes], order=labels.order[old_codes])
    return rows.with_keys(algorithm=chosen).take(chosen.codes >= 0)


def _fallback_rows(rows: Rows, fallback: Hashable) -> dict[tuple[int, ...], Rows] | None:
    """The fallback's rows in each part, by the codes of the part's labels."""
    if fallback is None:
        return None
    rows = _of_algorithms(rows, [fallback])
    parts = [rows.take(at) for _, at in positions_by_key(rows.numbered()[0])]
    return {
        tuple(int(column.codes[0]) for column in part.parts.values()): replace(part, parts={})
        for part in parts
    }


def _with_one_direction(results: Results, rows: Rows, options: Options) -> tuple[Rows, bool | None]:
    """Apply a table of anchors, or negate the losses among several metrics.

    Also gives whether higher is then better, or None if the scores were left as they are. Both
    steps act on each score alone, so they may as well come before the filling.
    """
    if isinstance(anchors := options["normalize"], pd.DataFrame):
        return _anchored(results, rows, anchors, options["higher_better"])
    if not options["across_metrics"]:
        return rows, None
    signs = np.empty(len(rows.scores))
    positions = _positions_of_parts(rows)
    metrics = read_metrics(results, rows, positions, options["higher_better"])
    for at, metric in zip(positions, metrics, strict=True):
        signs[at] = 1 if metric.higher_better(rows.take(at)) else -1
    return replace(rows, scores=signs * rows.scores), True


def _anchored(
    results: Results, rows: Rows, anchors: pd.DataFrame, higher_better: Any
) -> tuple[Rows, bool]:
    """The rescaled rows, and whether 1 is the better end. It is, unless the metric says not."""
    zero, one = scales.read_anchors(rows, anchors)
    one_is_better: Bools = np.ones(len(rows.scores), dtype=bool)
    positions = _positions_of_parts(rows)
    metrics = read_metrics(results, rows, positions, higher_better)
    for at, metric in zip(positions, metrics, strict=True):
        if metric.direction_is_evident:
            one_is_better[at] = metric.higher_better(rows.take(at)) == (one > zero)[at]
    if one_is_better.any() and not one_is_better.all():
        better = rows.label("dataset", int(one_is_better.argmax()))
        worse = rows.label("dataset", int(one_is_better.argmin()))
        raise ResultsError(
            "In the table given as ",
            Keyword("normalize"),
            f", the second score is the better one for {better} but the worse for {worse}. Put "
            "the worse score first for every dataset.",
        )
    return scales.rescaled(rows, zero, one - zero, results.precision), bool(one_is_better.all())


def _without_metric(rows: Rows) -> Rows:
    """Rows that the metric no longer splits. Each dataset must have scores of just one metric."""
    if "metric" not in rows.parts:
        return rows
    metric = rows.parts["metric"]
    pooled = replace(rows, parts={name: at for name, at in rows.parts.items() if name != "metric"})
    dataset, datasets = pooled.numbered("dataset")
    scored = ~np.isnan(rows.scores)
    metric_of_dataset = metric.codes[examples_of(dataset, datasets)]
    metric_of_dataset[dataset[scored]] = metric.codes[scored]
    other_metric = metric.codes != metric_of_dataset[dataset]
    if (other_metric & scored).any():
        row = int((other_metric & scored).argmax())
        where = f"the dataset {rows.label('dataset', row)}" if "dataset" in rows.keys else "there"
        raise ResultsError(
            Keyword("across_metrics", True),
            f" takes one metric for each dataset, but {where} has "
            f"{listing(metric.of(np.unique(metric.codes[dataset == dataset[row]])))}, which are no "
            "independent evidence. Keep one for each dataset, or leave the option out.",
        )
    return pooled.take(~other_metric)
