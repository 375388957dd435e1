"""From validated results to their parts, with the algorithms chosen, gaps filled and scales set."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.labels import examples_of
from sigtest.columns.results import Results
from sigtest.columns.rows import Rows
from sigtest.columns.score_names import refuse_pooled_directions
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
_FILLS_ABSENT_RUNS = ("worst", "refuse")


def prepare_parts(results: Results, options: Options) -> list[Part]:
    """The parts in the order of their labels, each prepared as the options say."""
    given = {"n_train": options["n_train"], "n_test": options["n_test"]}
    sizes = {role: float(size) for role, size in given.items() if size is not None}
    if options["across_metrics"]:
        results = results.with_metric()
    rows = results.rows(options["by"])
    sized = len(sizes.keys() | rows.sizes.keys()) == 2
    if sizes and not sized:
        both = Keyword("n_train"), " and ", Keyword("n_test")
        raise ResultsError("Give both ", *both, ": the test needs their ratio.")
    if results.long.unused:
        refuse_pooled_directions(results.long, rows)
    rows, unit = find_unit(rows, sized=sized)

    # Anchoring and negating act on each score alone, so they may come before the filling.
    imposed_direction = None
    if isinstance(anchors := options["normalize"], pd.DataFrame):
        rows, imposed_direction = _anchored(results, rows, anchors, options["higher_better"])
    elif options["across_metrics"]:
        rows, imposed_direction = _losses_negated(results, rows, options["higher_better"]), True
    if options["across_metrics"]:
        rows = _without_metric(rows)

    parts = _split(results, rows, unit, sizes, imposed_direction, options)
    if options["fallback"] is not None or options["missing"] in _FILLS_ABSENT_RUNS:
        cells = (len(p.algorithms) * p.rows.numbered(*shared_keys(unit))[1] for p in parts)
        check_cells(sum(cells), "A score for every algorithm on every key")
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
    if part.fallback_rows is not None or how in _FILLS_ABSENT_RUNS:
        rows = missing.with_absent_as_failed(rows.in_order(), keys)
    if part.fallback_rows is not None:
        rows = missing.with_fallback(rows, part.fallback_rows.in_order(), keys)
    if how in ("worst", _WORST_IF_FAILED):
        raw = holding(rows)
        one_scale = anchored or (raw.shared_scale and not options["across_metrics"])
        rows = missing.with_worst(rows, raw.higher_better, keys, raw.limits, shared_scale=one_scale)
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
    return replace(part, rows=rows, preparation=preparation)


def with_failures_as_worst(part: Part, options: Options) -> Part:
    """Under ``missing="auto"``, give each failed run the worst score, as "worst" does."""
    if options["missing"] != "auto" or not part.has_failed_runs.any():
        return part
    return prepare(part, options | {"missing": _WORST_IF_FAILED})


def _split(
    results: Results,
    rows: Rows,
    unit: str,
    sizes: dict[str, float],
    imposed_direction: bool | None,
    options: Options,
) -> list[Part]:
    """The parts of the chosen algorithms, with nothing yet filled."""
    everyone = rows
    if options["algorithms"] is not None:
        rows = _of_algorithms(rows, options["algorithms"])
    positions = _positions_of_parts(rows)
    metrics = read_metrics(results, rows, positions, options["higher_better"])
    fallback = options["fallback"]
    fallbacks = None if fallback is None else _fallback_rows(everyone, fallback)

    parts = []
    unlabelled = replace(rows, parts={})
    for at, metric in zip(positions, metrics, strict=True):
        own = unlabelled if isinstance(at, slice) else unlabelled.take(at)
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


def _of_algorithms(rows: Rows, algorithms: Sequence[Hashable]) -> Rows:
    """The rows of these algorithms, whose codes now follow the order in which they are listed."""
    labels = rows.keys["algorithm"]
    known = labels.of(slice(None))
    old_codes = np.array(list(dict.fromkeys(code_of(known, name) for name in algorithms)))
    new_code = np.full(labels.size, -1)
    new_code[old_codes] = np.arange(len(old_codes))
    chosen = labels._replace(codes=new_code[labels.codes], order=labels.order[old_codes])
    return rows.with_keys(algorithm=chosen).take(chosen.codes >= 0)


def _fallback_rows(rows: Rows, fallback: Hashable) -> dict[tuple[int, ...], Rows]:
    """The fallback's rows in each part, by the codes of the part's labels."""
    rows = _of_algorithms(rows, [fallback])
    parts = [rows.take(at) for _, at in positions_by_key(rows.numbered()[0])]
    return {
        tuple(int(column.codes[0]) for column in part.parts.values()): replace(part, parts={})
        for part in parts
    }


def _losses_negated(results: Results, rows: Rows, higher_better: Any) -> Rows:
    signs = np.empty(len(rows.scores))
    positions = _positions_of_parts(rows)
    metrics = read_metrics(results, rows, positions, higher_better)
    for at, metric in zip(positions, metrics, strict=True):
        signs[at] = 1 if metric.higher_better(rows.take(at)) else -1
    return replace(rows, scores=signs * rows.scores)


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
