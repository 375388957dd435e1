"""Algorithms that ran on the same folds or items err together."""

from collections.abc import Iterator

import numpy as np

from sigtest.data.design import Design
from sigtest.data.pool import Pool
from sigtest.stats.arrays import Floats, Ints, quotient


def correlations(pool: Pool, cells: Ints, errors: Floats) -> Iterator[Floats]:
    """Of the errors of ``(parts, algorithms, datasets)`` cells, a dataset at a time."""
    parts, k, datasets = cells.shape
    paired = pool.experiment.within in (Design.FOLDS, Design.ITEMS)
    if paired and pool.items_by_runs:
        alone = quotient(pool.run_errors(pool.scores)[0][cells], errors)
        together = np.sqrt((1 - alone**2).clip(0))
    else:
        together = np.full(cells.shape, float(paired))
    for dataset in range(datasets):
        square = np.zeros((parts, k, k))
        for part in range(parts) if paired else ():
            pulls = _pulls(pool, cells[part, :, dataset]) * together[part, :, dataset, None]
            square[part] = pulls @ pulls.T
        square[:, np.arange(k), np.arange(k)] = 1
        yield square.clip(-1, 1)


def _pulls(pool: Pool, cells: Ints) -> Floats:
    """How each fold, item or cluster pulls the means of one dataset's cells; of length 1."""
    aligned, dataset = pool.experiment.aligned, pool.dataset[cells[0]]
    columns = aligned.dataset_start[dataset] + np.arange(aligned.dataset_width[dataset])
    scores = aligned.scores[pool.experiment.lineup.position[pool.place[cells], None], columns]
    scored, starts = ~np.isnan(scores), np.flatnonzero(pool.experiment.items.opens[columns])
    gaps = np.where(scored, scores - scores.mean(axis=1, where=scored, keepdims=True), 0.0)
    shares = np.add.reduceat(scored / scored.sum(axis=1, keepdims=True), starts, axis=1)
    pulls = np.add.reduceat(gaps, starts, axis=1) / np.sqrt((1 - shares).clip(1e-9))
    return quotient(pulls, np.hypot.reduce(np.abs(pulls), axis=1, keepdims=True))
