"""Each algorithm on each dataset, with its verdict against a baseline."""

from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.cells import shared
from sigtest.analysis.comparisons import compare
from sigtest.analysis.own_scores import own_scores
from sigtest.analysis.pairs import against
from sigtest.analysis.rows import VERDICTS
from sigtest.analysis.study import Study
from sigtest.limits import check_cells
from sigtest.stats.arrays import Ints


def per_dataset(study: Study, baselines: Ints | int) -> pd.DataFrame:
    """A row for each algorithm on each dataset that it has rows for. Baselines are by part.

    A baseline's own rows have no method.
    """
    whole = study.experiment
    split = Study(whole.by_dataset(), study.options)
    experiment, lineup = split.experiment, split.experiment.lineup
    whole.check_keys_meet()
    pairs = against(split, np.broadcast_to(baselines, whole.parts)[whole.dataset_part])
    rows, own = compare(split.asking(interval=None), pairs), own_scores(experiment)
    row_of = np.full(len(lineup.part), -1)
    row_of[lineup.place(pairs.part, pairs.x)] = np.arange(len(rows))
    verdicts = np.append(rows["significance"].cat.codes, np.int8(-1))[row_of]
    higher_better = experiment.higher_better[lineup.part]
    gain = np.where(higher_better, own.mean, -own.mean)
    columns = {
        "dataset": whole.datasets.take(lineup.part),
        "algorithm": experiment.algorithms.take(lineup.algorithm),
        "measure": shared(experiment.measured.names, lineup.part),
        "higher_better": higher_better,
        "mean": own.mean,
        "std": own.std,
        "n": own.n,
        "best": gain + own.noise >= np.fmax.reduceat(gain - own.noise, lineup.first)[lineup.part],
        "significance": pd.Categorical.from_codes(verdicts, dtype=VERDICTS),
        "method": shared([*rows["method"].to_numpy(), None], row_of),
        "note": shared([*rows["note"].to_numpy(), ()], row_of),
    }
    return pd.DataFrame(columns, pd.Index(whole.dataset_part[lineup.part]), copy=False)


def table(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    """Those rows with one for each dataset, and three columns for each algorithm."""
    whole = study.experiment
    lineup, algorithms = whole.by_dataset().lineup, whole.algorithms
    check_cells(len(lineup.sizes) * len(algorithms), "The table")
    mean, std = np.full((2, len(algorithms), len(lineup.sizes)), np.nan)
    verdicts, at = np.full(mean.shape, -1, dtype=np.int8), (lineup.algorithm, lineup.part)
    mean[at], std[at], verdicts[at] = rows["mean"], rows["std"], rows["significance"].cat.codes
    columns: list[Any] = []
    for *moments, codes in zip(mean, std, verdicts, strict=True):
        columns += [*moments, pd.Categorical.from_codes(codes, dtype=VERDICTS)]
    inner = {} if "dataset" in whole.prepared.rows.splitting else {"dataset": whole.datasets}
    frame = pd.DataFrame(dict(enumerate(columns)), study.index(whole.dataset_part, inner))
    # The levels are given as they stand, so that the codes are sorted and lookups stay quick.
    levels: Any = [algorithms, ["mean", "std", "significance"]]
    places: Any = np.divmod(np.arange(len(columns)), 3)
    frame.columns = pd.MultiIndex(levels, places, names=["algorithm", None])
    return frame
