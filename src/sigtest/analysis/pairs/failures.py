"""Comparing a pair again, with the failures of one side counted as losses.

Leaving out failed runs flatters an algorithm that fails on hard problems. So under the default
options, whatever is found of a pair must also hold in these comparisons.
"""

from collections.abc import Iterator

import numpy as np

from sigtest.analysis.pairs.batches import Batch
from sigtest.designs.datasets import AcrossDatasets
from sigtest.designs.samples import PairedSample, Pairs
from sigtest.options import Options
from sigtest.stats.arrays import Bools, Floats
from sigtest.stats.differences import subtract
from sigtest.stats.estimates import with_capped_df

# Where two algorithms are alike, even their largest difference is tiny, but a failure is not.
MARGINS_LOST = 10


def counts_failures(options: Options) -> bool:
    return options["test"] == options["missing"] == "auto"


def with_failures_as_losses(
    batch: Batch, sign: Floats, least_loss: float = 0.0
) -> Iterator[tuple[Bools, Batch]]:
    """Each further comparison that is called for, with the pairs that it concerns.

    ``sign`` is that of the claim about x − y. The failures of the side that it favours are counted.
    """
    if not batch.part.has_failed_runs.any():
        return
    x_favoured = sign if batch.part.higher_better else -sign
    if batch.part.unit == "item":
        yield from _with_failed_items(batch, x_favoured)
    if isinstance(batch.design, AcrossDatasets):
        yield from _with_failed_datasets(batch, sign, x_favoured, least_loss)


def from_either_side(batch: Batch, margin: float) -> Iterator[tuple[Bools, Batch]]:
    """The comparisons that a claim of equivalence must survive."""
    for sign in (1.0, -1.0):
        signs = np.full(len(batch.pairs.x), sign)
        yield from with_failures_as_losses(batch, signs, MARGINS_LOST * margin)


def _with_failed_items(batch: Batch, x_favoured: Floats) -> Iterator[tuple[Bools, Batch]]:
    """A failed item takes the worst score, which among scores of 0 and 1 is 0."""
    part, (x, y, dataset) = batch.part, batch.pairs
    x_counted = (x_favoured > 0) & part.has_failed_runs[x]
    y_counted = (x_favoured < 0) & part.has_failed_runs[y]
    if (x_counted | y_counted).any():
        k = len(part.algorithms)
        scores = part.scores_and_filled
        design = batch.design.with_scores(part.relative(scores) if batch.relative else scores)
        sample, estimate = design.compare(Pairs(x + k * x_counted, y + k * y_counted, dataset))
        counted = (x_counted | y_counted) & (sample.used > batch.sample.used)
        # An item on which only some runs failed is used either way, but its mean changes.
        counted |= (x_counted | y_counted) & (estimate.value != batch.estimate.value)
        yield counted, batch._replace(sample=sample, estimate=with_capped_df(estimate), others=())


def _with_failed_datasets(
    batch: Batch, sign: Floats, x_favoured: Floats, least_loss: float
) -> Iterator[tuple[Bools, Batch]]:
    """A dataset that only the other completed is a loss as large as the largest difference."""
    design, sample, pairs, scores = batch.design, batch.sample, batch.pairs, batch.design.scores
    assert isinstance(design, AcrossDatasets)
    assert isinstance(sample, PairedSample)
    if not scores.failed_datasets.any():
        return
    x_failed = scores.failed_datasets[pairs.x] & scores.ran[pairs.y]
    y_failed = scores.failed_datasets[pairs.y] & scores.ran[pairs.x]
    counted = (x_failed & (x_favoured > 0)[:, None]) | (y_failed & (x_favoured < 0)[:, None])
    if not counted.any():
        return
    observed = sample.differences
    largest = np.abs(observed.values).max(axis=-1, keepdims=True)
    values = np.where(np.isnan(sample.x + sample.y), np.nan, observed.values)
    values = np.where(counted, -sign[:, None] * np.maximum(largest, least_loss), values)
    tolerance = np.where(counted, observed.largest_tolerance[:, None], observed.tolerance)
    with_losses = subtract(values, np.zeros_like(values), tolerance)
    again = batch._replace(
        sample=sample._replace(differences=with_losses),
        estimate=design.with_added_datasets(batch.estimate, observed, with_losses),
        others=(),
    )
    yield np.count_nonzero(counted, axis=-1) > 0, again
