"""The units that a test counts: each part's dataset means, or each dataset's own replicates."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from sigtest.data.alignment import Aligned
from sigtest.stats.arrays import Bools, Floats, Ints, batches, dot, in_chunks, starts_of
from sigtest.stats.differences import mean_and_std


class Matched(NamedTuple):
    """``(pairs, units)`` scores of two sides, with NaN where one has none."""

    x: Floats
    y: Floats
    x_noise: Floats
    y_noise: Floats
    dropped: Ints  # scores that have no partner


class Tables(NamedTuple):
    """``(groups, algorithms, units)`` scores of groups that have one shape."""

    groups: Ints
    places: Ints  # of the algorithms in the lineup
    scores: Floats
    noise: Floats


class Summary(NamedTuple):
    mean: Floats
    std: Floats
    n: Ints
    noise: Floats  # of the mean


@dataclass(frozen=True)
class Units:
    """``slots × units`` tables. A *group* is a part for means, and a dataset for replicates."""

    aligned: Aligned
    paired: bool  # the same column means the same for every algorithm
    group_part: Ints
    size: Ints  # each group's number of units
    start: Ints  # each unit's first column
    width: Ints
    values: Floats
    noise: Floats
    counts: NDArray[Any]  # the scores behind each value
    scale: Floats | None = None  # what each unit's values are divided by
    settled: bool = False  # every pair of values is over the same columns

    @cached_property
    def first(self) -> Ints:
        return starts_of(self.size)

    @cached_property
    def group(self) -> Ints:
        return np.repeat(np.arange(len(self.size)), self.size)

    @cached_property
    def totals(self) -> Ints:
        """``slots × groups``: all of an algorithm's scores, used or not."""
        starts = self.aligned.dataset_start
        if len(starts) > len(self.size):
            starts = starts[self.aligned.dataset_part.searchsorted(self.group_part)]
        return np.add.reduceat(self.aligned.scored, starts, axis=1, dtype=np.int64)

    @cached_property
    def scorers(self) -> Ints:
        """How many algorithms have any score in each group."""
        count: Ints = (self.totals > 0).sum(axis=0)
        return count

    @cached_property
    def _partial(self) -> Bools | None:
        """The means over only some columns, which each pair must take afresh."""
        if self.settled or not self.paired:
            return None
        partial = (self.counts > 0) & (self.counts < self.width)
        return partial if partial.any() else None

    def slots(self, group: Ints, algorithm: Ints) -> Ints:
        return self.aligned.slot_of(self.group_part[group], algorithm)

    def gather(self, table: NDArray[Any], group: Ints, slots: Ints) -> NDArray[Any]:
        """These slots' stretches of a table laid out as the values are, in groups of one size."""
        return stretches(table, slots, self.first[group], int(self.size[group.flat[0]]))

    def each_unit(self, values: NDArray[Any], group: Ints) -> NDArray[Any]:
        """The stretches of a value for each unit."""
        return self.gather(values[None], group, np.zeros_like(group))

    def match(self, group: Ints, x: Ints, y: Ints) -> Matched:
        """The units of pairs of algorithms. Means are over the columns that both have."""
        x, y = self.slots(group, x), self.slots(group, y)
        if not self.size[group[0]]:
            empty = np.full((len(group), 1), np.nan)
            return Matched(
                empty, empty, empty, empty, self.totals[x, group] + self.totals[y, group]
            )
        a, b = self.gather(self.values, group, x), self.gather(self.values, group, y)
        a_noise, b_noise = self.gather(self.noise, group, x), self.gather(self.noise, group, y)
        dropped = np.zeros(len(group), dtype=np.int64)
        if not self.aligned.whole or min(x.min(), y.min()) < 0:
            a_count, b_count = (self.gather(self.counts, group, slots) for slots in (x, y))
            met = (a_count > 0) & (b_count > 0)
            if self._partial is not None:
                self._retake(group, x, y, met, (a, a_noise, a_count))
                self._retake(group, y, x, met, (b, b_noise, b_count))
            used = (a_count * met).sum(axis=-1) + (b_count * met).sum(axis=-1)
            dropped = self.totals[x, group] + self.totals[y, group] - used
        return Matched._make([*self._scaled(group, a, b, a_noise, b_noise), dropped])

    @np.errstate(invalid="ignore")
    def _retake(
        self, group: Ints, own: Ints, other: Ints, met: Bools, tables: tuple[NDArray[Any], ...]
    ) -> None:
        """Put in one side's means, noise and counts where its partner lacks some columns."""
        assert self._partial is not None
        aligned, (means, noise, counts) = self.aligned, tables
        afresh = np.flatnonzero(self.gather(self._partial, group, other) & met)
        pair, place = np.divmod(afresh, met.shape[1])
        unit = self.first[group[pair]] + place
        for width, alike in batches(self.width[unit]):
            for some in in_chunks(alike, width):
                at, start = afresh[some], self.start[unit[some]]
                mine, theirs = own[pair[some]], other[pair[some]]
                kept = stretches(aligned.scored, theirs, start, width)
                kept &= stretches(aligned.scored, mine, start, width)
                weights = kept.astype(np.float64)
                counts.ravel()[at] = count = np.einsum("ij->i", weights)
                for source, target in zip(aligned.zero_filled, (means, noise), strict=True):
                    target.ravel()[at] = dot(stretches(source, mine, start, width), weights) / count

    def _scaled(self, group: Ints, *tables: Floats) -> Any:
        if self.scale is None:
            return tables
        scale = self.each_unit(self.scale, group)
        return [table / scale for table in tables]

    def summary(self, group: Ints, algorithm: Ints) -> Summary:
        """Over each algorithm's own units."""
        slots = self.slots(group, algorithm)
        mean, std, noise = np.full((3, len(group)), np.nan)
        n = np.zeros(len(group), dtype=np.int64)
        for size, alike in batches(self.size[group]):
            for some in in_chunks(alike, size) if size else ():
                own = (self.gather(t, group[some], slots[some]) for t in (self.values, self.noise))
                values, slack = self._scaled(group[some], *own)
                mean[some], std[some], n[some] = mean_and_std(values)
                noise[some], _, _ = mean_and_std(slack)
        return Summary(mean, np.where(std <= noise, 0.0, std), n, noise)

    def shared_by_all(self, *, complete: bool) -> "Units":
        """Units whose means are over the columns shared by the algorithms that ran on them.

        With ``complete``, only those that every algorithm with any score in the group has.
        """
        aligned = self.aligned
        if aligned.whole:
            return self
        ran = (self.counts > 0).sum(axis=0)
        wanted = self.scorers[self.group] if complete else np.maximum(ran, 2)
        if self.paired:
            usable = aligned.scored.sum(axis=0) == np.repeat(wanted, self.width)
        else:
            usable = np.repeat(ran == wanted, self.width)
        values, noise, counts = means_over(aligned, self.start, aligned.scored & usable)
        kept = np.flatnonzero(counts.any(axis=0))
        return replace(
            self,
            size=np.bincount(self.group[kept], minlength=len(self.size)),
            start=self.start[kept],
            width=self.width[kept],
            values=values.take(kept, axis=1),
            noise=noise.take(kept, axis=1),
            counts=counts.take(kept, axis=1),
            scale=None if self.scale is None else self.scale[kept],
            settled=True,
        )

    def tables(self, groups: Ints) -> Iterator[Tables]:
        """Those of these groups that can be tested, without algorithms that have no score."""
        alive, k = self.totals.T > 0, self.scorers
        groups = groups[(k[groups] > 1) & (self.size[groups] > 1)]
        for _, some in batches(k[groups] * (self.size.max() + 1) + self.size[groups]):
            batch = groups[some, None]
            slots = np.nonzero(alive[groups[some]])[1].reshape(len(batch), -1)
            places = self.aligned.lineup.first[self.group_part[batch]] + slots
            own = (self.gather(table, batch, slots) for table in (self.values, self.noise))
            yield Tables(groups[some], places, *self._scaled(batch, *own))

    def scores_used(self) -> tuple[Ints, Ints]:
        """For each group, how many of its units have any score, and the scores behind them."""
        scores = self.counts.sum(axis=0)
        units, total = (np.bincount(self.group, v, len(self.size)) for v in (scores > 0, scores))
        return units.astype(np.int64), total.astype(np.int64)


def stretches(table: NDArray[Any], rows: Ints, starts: Ints, width: int) -> NDArray[Any]:
    """``table[row, start : start + width]`` for each row and start."""
    (each_row, left_over), place = divmod(table.shape[1], width), starts // width
    if left_over or (place * width != starts).any():
        return sliding_window_view(table, width, axis=1)[rows, starts]
    # Where all stretches have one width, each is a row of the reshaped table: four times as quick.
    taken: NDArray[Any] = table.reshape(-1, width).take(rows * each_row + place, axis=0)
    return taken


@np.errstate(invalid="ignore")
def means_over(aligned: Aligned, start: Ints, used: Bools) -> tuple[Floats, Floats, Ints]:
    """Means, noise and counts of the used cells, from each start to the next."""
    counts = np.add.reduceat(used, start, axis=1, dtype=np.int32)

    def means(table: Floats) -> Floats:
        sums: Floats = np.add.reduceat(table if used is aligned.scored else table * used, start, 1)
        sums /= counts
        return sums

    scores, noise = (aligned.scores, aligned.noise) if aligned.whole else aligned.zero_filled
    return means(scores), means(noise), counts


def dataset_means(aligned: Aligned, *, paired: bool) -> Units:
    start, size = aligned.dataset_start, np.bincount(aligned.dataset_part)
    tables: tuple[Floats, Floats, NDArray[Any]] = aligned.scores, aligned.noise, aligned.scored
    if len(start) < len(aligned.column_part):
        tables = means_over(aligned, start, aligned.scored)
    parts = np.arange(len(size))
    return Units(aligned, paired, parts, size, start, aligned.dataset_width, *tables)


def replicates(aligned: Aligned, *, paired: bool) -> Units:
    columns = np.arange(len(aligned.column_part))
    return Units(
        aligned=aligned,
        paired=paired,
        group_part=aligned.dataset_part,
        size=aligned.dataset_width,
        start=columns,
        width=np.ones_like(columns),
        values=aligned.scores,
        noise=aligned.noise,
        counts=aligned.scored,
        settled=True,
    )
