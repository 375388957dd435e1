"""``table``: each algorithm on each dataset, with its verdict against a baseline."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.no_answer import refuse_unknown_ratio, warn_of_gaps
from sigtest.analysis.pairs.comparisons import rows_with_verdicts
from sigtest.analysis.pairs.selection import Selection
from sigtest.analysis.result_rows import (
    Columns,
    ResultRows,
    as_verdicts,
    labelled_index,
    objects,
    stack,
    verdict_signs,
)
from sigtest.analysis.tables import dataset_names
from sigtest.designs.choice import within_dataset
from sigtest.designs.samples import Pairs
from sigtest.limits import check_cells, check_comparisons
from sigtest.options import Options
from sigtest.scores.part import Part, check_total_size
from sigtest.stats.arrays import Ints, starts_of


def table(parts: Sequence[Part], baseline: Hashable, options: Options) -> pd.DataFrame:
    """A row for each dataset, with three columns for each algorithm."""
    rows = per_dataset(parts, [parts[0].code_of(baseline)] * len(parts), options)
    refuse_unknown_ratio(rows)
    warn_of_gaps(parts, options)

    algorithms = parts[0].all_algorithms
    datasets = np.array([part.scores.n_datasets for part in parts])
    check_cells(int(datasets.sum()) * len(algorithms), "The table")
    cells = np.full((len(algorithms), 3, datasets.sum()), np.nan)
    at = starts_of(datasets)[rows.part] + rows["dataset_number"]
    values = [rows["mean"], rows["std"], verdict_signs(rows["significance"])]
    cells[rows["algorithm_code"], :, at] = np.transpose(values)
    columns: list[Any] = []
    for mean, std, signs in cells:
        columns += [mean, std, as_verdicts(signs)]

    inner = {} if "dataset" in parts[0].rows.splitting else {"dataset": dataset_names(parts)}
    index = labelled_index(parts, np.repeat(np.arange(len(parts)), datasets), inner)
    frame = pd.DataFrame(dict(enumerate(columns)), index)
    # The levels are given as they stand, so that the codes are sorted and lookups stay quick.
    levels: Any = [algorithms, ["mean", "std", "significance"]]
    codes: Any = np.divmod(np.arange(len(columns)), 3)
    frame.columns = pd.MultiIndex(levels, codes, names=["algorithm", None])
    return frame


def per_dataset(parts: Sequence[Part], baselines: Sequence[int], options: Options) -> ResultRows:
    """A row for each algorithm on each dataset that it has rows for, dataset by dataset.

    ``baselines`` holds the code of each part's baseline, whose own rows have no verdict or method.
    """
    check_total_size(parts)
    with_baseline = [part.including([code]) for part, code in zip(parts, baselines, strict=True)]
    summaries, pairs = [], []
    for part, baseline in zip(with_baseline, baselines, strict=True):
        dataset, algorithm = np.nonzero(part.scores.listed_counts.T)
        summaries.append(_summary(part, algorithm, dataset, baseline))
        others = summaries[-1]["compared"]
        y = np.full(np.count_nonzero(others), part.algorithms.searchsorted(baseline))
        pairs.append(Pairs(algorithm[others], y, dataset[others]))
    check_comparisons(sum(len(own.x) for own in pairs))
    tests = rows_with_verdicts(
        Selection(with_baseline, pairs, by_dataset=True), options | {"interval": None}
    )

    rows = stack(parts, summaries)
    compared = rows.columns.pop("compared")
    test = np.where(compared, np.cumsum(compared) - 1, -1)
    first_dataset = starts_of(np.array([part.scores.n_datasets for part in parts]))
    columns = {
        "dataset": dataset_names(parts).take(first_dataset[rows.part] + rows["dataset_number"]),
        **rows.columns,
        "significance": as_verdicts(np.append(verdict_signs(tests["significance"]), np.nan)[test]),
        "method": objects([*tests["method"], None])[test],
        "note": objects([*tests["note"], ()])[test],
    }
    return ResultRows(parts, rows.part, columns)


def _summary(part: Part, algorithm: Ints, dataset: Ints, baseline: int) -> Columns:
    """The mean and spread of each of these algorithms on the dataset that goes with it."""
    own = within_dataset(part.scores).summary(algorithm, dataset)
    gain = own.mean if part.higher_better else -own.mean
    best_gain = np.full(part.scores.n_datasets, np.nan)
    np.fmax.at(best_gain, dataset, gain - own.tolerance)
    return {
        "dataset_number": dataset,
        "algorithm": part.algorithms[algorithm],
        "algorithm_code": part.algorithms[algorithm],
        "measure": objects([part.metric.name]).repeat(len(dataset)),
        "higher_better": np.full(len(dataset), part.higher_better),
        "mean": own.mean,
        "std": own.std,
        "n": own.n,
        "best": gain + own.tolerance >= best_gain[dataset],
        "compared": part.algorithms[algorithm] != baseline,
    }
