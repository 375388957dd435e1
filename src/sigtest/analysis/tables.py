"""``validate``, ``pivot`` and ``coverage``: the scores themselves, listed, pivoted and counted."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.result_rows import ResultRows, labelled_index, stack
from sigtest.columns.measures import ContradictedName
from sigtest.columns.rows import KEY_ORDER
from sigtest.designs.choice import datasets_of_pairs, within_dataset
from sigtest.designs.datasets import Datasets
from sigtest.designs.samples import ALL_DATASETS, UnpairedSample, pairs_of
from sigtest.errors import check_choice
from sigtest.limits import check_cells
from sigtest.scores.missing import count_runs
from sigtest.scores.part import Part, Preparation, check_total_size
from sigtest.scores.scores import Scores, align
from sigtest.scores.units import UnitRows, shared_keys
from sigtest.stats.arrays import Floats

_LEVELS = ("dataset", "fold", "run", "item")
_UNKNOWN = "unknown"  # the name of a metric whose direction will be asked about again


def validated(parts: Sequence[Part]) -> pd.DataFrame:
    """The frame under the standard names; only the role columns, if the scores were prepared."""
    first = parts[0]
    if all(part.preparation._replace(missing="auto") == Preparation() for part in parts):
        return first.results.standardised()
    rows = listed_scores(parts)
    columns = {name: values for name, values in rows.columns.items() if name not in first.labels}
    frame = ResultRows(parts, rows.part, columns).frame()

    names = [
        _UNKNOWN if isinstance(p.metric.name, ContradictedName) else p.metric.name for p in parts
    ]
    labels = [part.metric.label for part in parts] if "metric" in first.labels else names
    if (higher_better := first.rescaled_direction) is not None:
        # Rescaled scores may not point as their measure does, so its name must not speak for them.
        names = ["normalized_gain" if higher_better else "normalized_loss"] * len(parts)
        if higher_better and not first.labels:
            return frame
    if names != labels or ("metric" not in frame and set(names) != {"score"}):
        stated = [a if a == b else f"{a} ({b})" for a, b in zip(names, labels, strict=True)]
        frame["metric"] = pd.Index(stated).take(rows.part)
    return frame


def listed_scores(parts: Sequence[Part]) -> ResultRows:
    """The prepared scores in long form, in the order of their keys."""
    keys = parts[0].rows.keys
    roles = [role for role in ("algorithm", *KEY_ORDER) if role in keys]
    each = []
    for part in parts:
        own = part.rows.in_order()
        each.append(
            {role: own.keys[role].codes for role in roles} | {"score": own.scores} | own.sizes
        )
    rows = stack(parts, each)
    rows.columns.update({role: keys[role].of(rows[role]) for role in roles[1:]})
    return rows


def pivot(parts: Sequence[Part], level: str) -> pd.DataFrame:
    """The scores with a column for each algorithm: their means, or every score under its labels."""
    check_choice("level", level, _LEVELS)
    check_total_size(parts)
    first = parts[0]
    keys: dict[str, pd.Index[Any]]
    if level == "dataset":
        tables = [part.scores.means.values for part in parts]
        keys = {"dataset": dataset_names(parts)}
    else:
        every_score = [_unaveraged(part) for part in parts]
        tables = [scores.values for scores in every_score]
        keys = {
            role: labels.of(np.concatenate([scores.labels[role].codes for scores in every_score]))
            for role, labels in every_score[0].labels.items()
        }
    keys = {role: labels for role, labels in keys.items() if role not in first.rows.splitting}
    if not keys and not first.labels:
        keys = {"dataset": dataset_names(parts)}

    sizes = [table.shape[1] for table in tables]
    algorithms = first.all_algorithms
    check_cells(sum(sizes) * len(algorithms), "A table with a column for each algorithm")
    cells = np.concatenate(list(map(_with_every_algorithm, parts, tables)))
    index = labelled_index(parts, np.repeat(np.arange(len(parts)), sizes), keys)
    return pd.DataFrame(cells, index, algorithms.rename("algorithm"))


def _unaveraged(part: Part) -> Scores:
    """The table in which every run and sample keeps its own label and its own column."""
    if part.unit_rows.rows is part.rows:
        return part.scores
    units = UnitRows(part.rows, *part.rows.numbered(*KEY_ORDER), None)
    return align(units, part.unit, part.algorithms, part.results.precision, {})


def _with_every_algorithm(part: Part, table: Floats) -> Floats:
    """Transpose a part's table, and add empty columns for the algorithms that it lacks."""
    cells = np.full((table.shape[1], part.rows.keys["algorithm"].size), np.nan)
    cells[:, part.algorithms] = table.T
    return cells


def dataset_names(parts: Sequence[Part]) -> "pd.Index[Any]":
    """The datasets of every part, one part after another."""
    labels = [part.dataset_labels for part in parts]
    return labels[0].of(np.concatenate([own.codes for own in labels]))


def coverage(parts: Sequence[Part]) -> ResultRows:
    """How many of each algorithm's runs were present, failed and absent before any were filled."""
    each = []
    for part in parts:
        counts = count_runs(part.unfilled_rows, shared_keys(part.unit), part.algorithms)
        filled = {} if part.rows.filled is None else {"filled": part.filled}
        each.append({"algorithm": part.algorithms, **counts._asdict(), **filled})
    return stack(parts, each)


def scores_of_pair(part: Part, x: Hashable, y: Hashable) -> pd.DataFrame:
    """Two algorithms' scores on the units that both have, and the sign of x − y on each.

    Independent runs have no partners, so each row holds one run, with NaN for the other side.
    """
    within = within_dataset(part.scores)
    rows = part.algorithms.searchsorted([part.code_of(x), part.code_of(y)])
    pair = pairs_of(rows[:1], rows[1:])
    pair = pair._replace(dataset=datasets_of_pairs(within, pair).sole_dataset)
    sample, _ = (Datasets(within) if pair.dataset[0] == ALL_DATASETS else within).compare(pair)
    if isinstance(sample, UnpairedSample):
        sides = [{"x": sample.x_runs.scores[0]}, {"y": sample.y_runs.scores[0]}]
        runs = pd.concat(map(pd.DataFrame, sides), ignore_index=True)
        return runs.dropna(how="all").assign(sign=np.nan)
    signs = np.sign(sample.differences.values[0])
    return pd.DataFrame({"x": sample.x[0], "y": sample.y[0], "sign": signs}).dropna()
