"""Each algorithm on each dataset, with its verdict against a baseline."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.comparisons import Comparisons, compare
from sigtest.analysis.pairs import against
from sigtest.analysis.rows import VERDICTS
from sigtest.analysis.study import Study
from sigtest.analysis.tables import by_algorithm, row_index
from sigtest.stats.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class PerDataset:
    """``blocks × algorithms`` tables."""

    found: Comparisons
    mean: Floats
    std: Floats
    best: Bools
    verdict: Ints  # codes of VERDICTS

    def frame(self) -> pd.DataFrame:
        study = self.found.plan.study
        aligned = study.aligned
        columns: list[Any] = []
        for mean, std, verdict in zip(self.mean.T, self.std.T, self.verdict.T, strict=True):
            columns += [mean, std, pd.Categorical.from_codes(verdict, dtype=VERDICTS)]
        part = np.arange(len(aligned.entrants))
        unnamed = "dataset" not in aligned.column_keys
        inner = {"dataset": aligned.labels_at("dataset", part)} if unnamed else {}
        frame = pd.DataFrame(dict(enumerate(columns)), row_index(study, part, **inner))
        # The levels are given as they stand, so that the codes are sorted and lookups stay quick.
        levels: Any = [aligned.algorithms, ["mean", "std", "significance"]]
        codes: Any = np.divmod(np.arange(len(columns)), 3)
        frame.columns = pd.MultiIndex(levels, codes, names=["algorithm", None])
        return frame


def split_by_dataset(study: Study) -> Study:
    """The study whose parts are the blocks of this one."""
    position = study.source.results.roles.get("dataset")
    if position is None or position in {taken for _, taken in study.splits}:
        return study
    name = study.source.results.names[position] if "dataset" in dict(study.splits) else "dataset"
    return replace(study, splits=(*study.splits, (name, position)))


def per_dataset(study: Study, baselines: Ints | int, *, lenient: bool = False) -> PerDataset:
    """``study`` has a part for each dataset."""
    found = compare(study, against(study, baselines), lenient=lenient)
    aligned, pairs = study.aligned, found.pairs
    parts = np.arange(len(aligned.entrants))
    mean, std, noise = np.full((3, *study.units.totals.shape), np.nan)
    entries = aligned.entry_slot, aligned.entry_part
    mean[entries], std[entries], _, noise[entries] = study.units.summary()
    mean, std, noise = (by_algorithm(aligned, table, parts) for table in (mean, std, noise))

    gain = np.where(study.higher_better[:, None], mean, -mean)
    best = gain + noise >= np.fmax.reduce(gain - noise, axis=1, keepdims=True)
    verdict = np.full(mean.shape, -1, dtype=np.int8)
    verdict[pairs.part, pairs.x] = found.columns["significance"].codes
    return PerDataset(found, mean, std, best, verdict)
