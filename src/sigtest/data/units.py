"""The units that a test counts: the folds of a lone dataset, else each dataset's mean."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sigtest.data.alignment import Aligned
from sigtest.stats.arrays import Bools, Floats, Ints, batches, dot, in_chunks, places_in, starts_of
from sigtest.stats.differences import mean_and_std
from sigtest.stats.noise import noise_of


class Matched(NamedTuple):
    """``(pairs, units)`` scores of two sides, with NaN where one has none."""

    x: Floats
    y: Floats
    noise: Floats
    dropped: Ints


class Tables(NamedTuple):
    """``(parts, algorithms, units)`` scores of parts that have one shape."""

    parts: Ints
    slots: Ints
    scores: Floats
    noise: Floats


@dataclass(frozen=True)
class Units:
    """``slots × units`` tables. A spare last row, slot −1, stands for an absent algorithm."""

    aligned: Aligned
    datasets: Ints  # how many in each part have any score
    block: Ints  # each part's first such dataset
    part: Ints
    start: Ints  # each unit's first column
    width: Ints
    means: Floats
    noise: Floats
    counts: Ints  # the scores behind each mean
    totals: Ints  # slots × parts: all of an algorithm's scores
    partial: Bools | None  # means over only some folds, which each pair must take afresh
    whole: bool  # every slot has every score
    first: Ints  # each part's first unit
    size: Ints  # and its number of units

    @property
    def on_folds(self) -> Bools:
        return np.equal(self.datasets, 1)

    @property
    def scorers(self) -> Ints:
        """How many algorithms in each part have any score."""
        count: Ints = (self.totals > 0).sum(axis=0)
        return count

    def match(self, part: Ints, x: Ints, y: Ints) -> Matched:
        """The units of pairs of slots, in parts of one size. Means are over the shared folds."""
        size, first, stride = int(self.size[part[0]]), self.first[part], self.means.shape[1]
        if not size:
            empty = np.full((len(part), 1), np.nan)
            return Matched(empty, empty, empty, self.totals[x, part] + self.totals[y, part])
        rows = len(self.means)
        at_x, at_y = x % rows * stride + first, y % rows * stride + first
        a, b = stretches(self.means, at_x, size), stretches(self.means, at_y, size)
        a_noise, b_noise = stretches(self.noise, at_x, size), stretches(self.noise, at_y, size)
        if self.whole and min(x.min(), y.min()) >= 0:
            a_noise += b_noise
            return Matched(a, b, a_noise, np.zeros(len(part), dtype=np.int64))

        shared = np.minimum(stretches(self.counts, at_x, size), stretches(self.counts, at_y, size))
        if self.partial is not None:
            met = shared > 0
            for own, other, found, slack_of, at_other in (
                (x, y, a, a_noise, at_y),
                (y, x, b, b_noise, at_x),
            ):
                # A mean changes only where the partner lacks some of the folds.
                afresh = np.flatnonzero(stretches(self.partial, at_other, size) & met)
                pair = afresh // size
                unit = first[pair] + afresh - pair * size
                taken = self._over_folds_of(own[pair], other[pair], unit)
                for table, values in zip((found, slack_of, shared), taken, strict=True):
                    table.ravel()[afresh] = values
        dropped = self.totals[x, part] + self.totals[y, part] - 2 * shared.sum(axis=-1)
        return Matched(a, b, a_noise + b_noise, dropped)

    @np.errstate(invalid="ignore")
    def _over_folds_of(self, own: Ints, other: Ints, unit: Ints) -> tuple[Floats, Floats, Floats]:
        """Means of some slots over the folds that others have too, their noise, and the count."""
        aligned = self.aligned
        stride, start, widths = aligned.scores.shape[1], self.start[unit], self.width[unit]
        at_own, at_other = own * stride + start, other * stride + start
        total, size, count = np.empty((3, len(unit)))
        for width, alike in batches(widths):
            for some in in_chunks(alike, width):
                at = at_own[some]
                kept = stretches(aligned.scored, at_other[some], width)
                kept &= stretches(aligned.scored, at, width)
                values, weights = stretches(aligned.filled, at, width), kept.astype(np.float64)
                total[some], count[some] = dot(values, weights), np.einsum("ij->i", weights)
                size[some] = dot(np.abs(values, out=values), weights)
        return total / count, noise_of(size / count, aligned.results.precision), count

    def summary(self) -> tuple[Floats, Floats, Ints, Floats]:
        """Each entry's mean, std and count over its own units, and the mean's noise."""
        part, slot = self.aligned.entry_part, self.aligned.entry_slot
        mean, std, noise = np.full((3, len(part)), np.nan)
        n = np.zeros(len(part), dtype=np.int64)
        for size, some in batches(self.size[part]):
            if size:
                at = slot[some] * self.means.shape[1] + self.first[part[some]]
                mean[some], std[some], n[some] = mean_and_std(stretches(self.means, at, size))
                noise[some], _, _ = mean_and_std(stretches(self.noise, at, size))
        return mean, np.where(std <= noise, 0.0, std), n, noise

    def shared_by_all(self, *, complete: bool) -> "Units":
        """Units whose means are over the folds shared by the algorithms that ran on them.

        With ``complete``, only those that every algorithm with any score in the part has.
        """
        if self.whole:
            return self
        aligned = self.aligned
        ran = (self.counts > 0).sum(axis=0)
        wanted = self.scorers[self.part] if complete else np.maximum(ran, 2)
        columns = np.repeat(self.start, self.width) + places_in(self.width)
        usable = np.zeros(len(aligned.column_part), dtype=bool)
        usable[columns] = aligned.scored.sum(axis=0)[columns] == np.repeat(wanted, self.width)
        means, noise, counts = means_over(aligned, self.start, aligned.scored & usable)
        kept = np.flatnonzero(counts.any(axis=0))
        size = np.bincount(self.part[kept], minlength=len(self.size))
        tables = {"means": means, "noise": noise, "counts": counts}
        lists = {"part": self.part, "start": self.start, "width": self.width}
        narrowed: Any = {name: a.take(kept, axis=-1) for name, a in (tables | lists).items()}
        return replace(self, **narrowed, partial=None, first=starts_of(size), size=size)

    def tables(self, parts: Ints) -> Iterator[Tables]:
        """Those of these parts that can be tested, without algorithms that have no score."""
        alive, k = self.totals.T > 0, self.scorers
        parts = parts[(k[parts] > 1) & (self.size[parts] > 1)]
        for _, some in batches(k[parts] * (self.size.max() + 1) + self.size[parts]):
            batch = parts[some]
            slots = np.nonzero(alive[batch])[1].reshape(len(batch), -1)
            at, size = slots * self.means.shape[1] + self.first[batch, None], self.size[batch[0]]
            means, noise = stretches(self.means, at, size), stretches(self.noise, at, size)
            yield Tables(batch, slots, means, noise)


def stretches(table: NDArray[Any], starts: Ints, width: int) -> NDArray[Any]:
    """``table.ravel()[start : start + width]`` for each start."""
    # Seen as overlapping records, the table gives up a whole stretch with each lookup.
    count, record = table.size - width + 1, f"V{width * table.itemsize}"
    records = np.ndarray(count, record, table.ravel(), strides=(table.itemsize,))
    return records[starts].view(table.dtype).reshape(*starts.shape, width)


def means_over(aligned: Aligned, start: Ints, used: Bools | None) -> tuple[Floats, Floats, Ints]:
    """Means, noise and counts of the used cells (None: all), from each start to the next."""
    scores = aligned.scores if used is None else aligned.filled
    if used is not None and used is not aligned.scored:
        scores = scores * used
    shape = (len(scores) + 1, len(start))
    means, noise, counts = np.zeros(shape), np.zeros(shape), np.zeros(shape, dtype=np.int32)
    if used is None:
        counts[:-1] = np.append(start[1:], scores.shape[1]) - start
    else:
        np.add.reduceat(used, start, axis=1, dtype=np.int32, out=counts[:-1])
    np.add.reduceat(scores, start, axis=1, out=means[:-1])
    np.add.reduceat(noise_of(scores, aligned.results.precision), start, axis=1, out=noise[:-1])
    with np.errstate(invalid="ignore"):
        return means / counts, noise / counts, counts


def find_units(aligned: Aligned) -> Units:
    whole = bool(aligned.scored.all())
    part = aligned.column_part[aligned.block_start]
    blocks = np.arange(len(part))
    if not whole:
        # A dataset on which every run failed is as good as absent, but each part keeps one.
        alive = np.logical_or.reduceat(aligned.scored.any(axis=0), aligned.block_start)
        barren = np.flatnonzero(np.bincount(part, alive) == 0)
        alive[np.searchsorted(part, barren)] = True
        blocks = blocks[alive]
    part, start, width = part[blocks], aligned.block_start[blocks], aligned.block_width[blocks]
    datasets = np.bincount(part)
    lone = datasets[part] == 1
    if lone.any():
        pieces = np.where(lone, width, 1)
        part, start = np.repeat(part, pieces), np.repeat(start, pieces) + places_in(pieces)
        width = np.repeat(np.where(lone, 1, width), pieces)

    means, noise, counts = means_over(aligned, start, None if whole else aligned.scored)
    size = np.bincount(part)
    first = starts_of(size)
    partial = None if whole else (counts > 0) & (counts < width)
    return Units(
        aligned=aligned,
        datasets=datasets,
        block=blocks[starts_of(datasets)],
        part=part,
        start=start,
        width=width,
        means=means,
        noise=noise,
        counts=counts,
        totals=np.add.reduceat(counts, first, axis=1, dtype=np.int64),
        partial=partial if partial is not None and partial.any() else None,
        whole=whole,
        first=first,
        size=size,
    )
