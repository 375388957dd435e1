"""Which pairs to compare, and the loop that feeds their differences to a kernel in chunks."""

from collections.abc import Callable, Hashable, Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sigtest.analysis.catalogue import Context, Test
from sigtest.analysis.plan import Plan
from sigtest.analysis.study import Study
from sigtest.data.units import Matched, Units
from sigtest.errors import ResultsError
from sigtest.phrases import counted, shown
from sigtest.stats.arrays import Bools, Ints, batches, in_chunks, places_in
from sigtest.stats.differences import Differences, subtract

MOST_ROWS = 5_000_000


class Pairs(NamedTuple):
    """A row for each comparison, in the order of the parts."""

    part: Ints
    x: Ints
    y: Ints
    x_slot: Ints
    y_slot: Ints
    named: bool = False  # one pair, asked for by name
    exhaustive: bool = False  # all pairs of each part

    def labels(self, study: Study) -> dict[str, Any]:
        both = study.aligned.algorithm_labels.of(np.concatenate([self.x, self.y]))
        return {"x": both[: len(self.x)], "y": both[len(self.x) :]}


def one_pair(study: Study, x: Hashable, y: Hashable) -> Pairs:
    aligned = study.aligned
    a, b = aligned.code_of(x), aligned.code_of(y)
    if a == b:
        raise ResultsError(f"x and y are both {shown(x)}. Name two different algorithms.")
    part = np.arange(len(aligned.entrants))
    codes = np.full(len(part), a), np.full(len(part), b)
    return Pairs(part, *codes, aligned.slots_of(a), aligned.slots_of(b), named=True)


def every_pair(study: Study) -> Pairs:
    aligned = study.aligned
    later = aligned.entrants[aligned.entry_part] - 1 - aligned.entry_slot
    _check_count(int(later.sum()))
    x = np.repeat(np.arange(len(later)), later)
    y = x + 1 + places_in(later)
    algorithm, slot = aligned.entry_algorithm, aligned.entry_slot
    return Pairs(
        aligned.entry_part[x], algorithm[x], algorithm[y], slot[x], slot[y], exhaustive=True
    )


def against(study: Study, baselines: Ints | int) -> Pairs:
    """Every other algorithm against a baseline, or against one for each part."""
    aligned = study.aligned
    baseline = np.broadcast_to(baselines, aligned.entrants.shape)
    x = np.flatnonzero(aligned.entry_algorithm != baseline[aligned.entry_part])
    _check_count(len(x))
    part = aligned.entry_part[x]
    slots = aligned.entry_slot[x], aligned.slots_of(baseline)[part]
    return Pairs(part, aligned.entry_algorithm[x], baseline[part], *slots)


def pair_or_all(study: Study, x: Hashable | None, y: Hashable | None) -> Pairs:
    if (x is None) != (y is None):
        raise ResultsError("Name both x and y for one pair, or neither for all pairs.")
    return every_pair(study) if x is None else one_pair(study, x, y)


def _check_count(rows: int) -> None:
    if not rows:
        raise ResultsError(
            "There is nothing to compare: it takes 2 algorithms with the same metric and in the "
            "same part. Check which column algorithm= names."
        )
    if rows > MOST_ROWS:
        raise ResultsError(
            f"That would be {rows:,} comparisons, over the limit of {MOST_ROWS:,}. Keep fewer "
            "algorithms or parts, or in Python compare with one baseline using versus()."
        )


class Chunk(NamedTuple):
    part: Ints
    test: Test
    matched: Matched
    d: Differences
    context: Context


Kernel = Callable[[Chunk], Mapping[str, NDArray[Any]]]


def run(plan: Plan, units: Units, pairs: Pairs, kernel: Kernel) -> dict[str, NDArray[Any]]:
    """The kernel's columns for every pair, with ``units`` and ``dropped``."""
    total, stride = len(pairs.part), len(plan.tests)
    columns: dict[str, NDArray[Any]] = {}
    with plan.progress(total) as tick, np.errstate(divide="ignore", invalid="ignore"):
        for key, alike in batches((units.size * stride + plan.choice)[pairs.part]):
            size, choice = divmod(key, stride)
            for rows in in_chunks(alike, size):
                part = pairs.part[rows]
                matched = units.match(part, pairs.x_slot[rows], pairs.y_slot[rows])
                d = subtract(matched.x, matched.y, matched.noise)
                found = kernel(
                    Chunk(part, plan.tests[choice], matched, d, plan.context(part, tick))
                )
                found = {**found, "units": d.n, "dropped": matched.dropped}
                if len(rows) == total:
                    return found
                for name, values in found.items():
                    if name not in columns:
                        columns[name] = np.empty((total, *values.shape[1:]), values.dtype)
                    columns[name][rows] = values
    return columns


def account_for_gaps(
    study: Study, pairs: Pairs, tested: Bools, found: Mapping[str, NDArray[Any]]
) -> None:
    """Refuse or warn of what the pairs lack. ``found`` is what ``run`` gave."""
    _refuse_untested(study, pairs, tested, found["units"])
    _warn_of_gaps(study, pairs, found["dropped"])


def _refuse_untested(study: Study, pairs: Pairs, tested: Bools, units: Ints) -> None:
    """A pair that was asked for by name, without ``by``, must get an answer."""
    if pairs.named and not tested.any() and all(name == "metric" for name, _ in study.splits):
        x, y = (shown(study.aligned.algorithms[codes[0]]) for codes in (pairs.x, pairs.y))
        unit = "fold" if study.units.on_folds[0] else "dataset"
        within = unit == "dataset" and units.max() == 1
        raise ResultsError(
            f"{x} and {y} have scores on {counted(units.max(), f'shared {unit}')}, too few for the "
            "test. See coverage() for the runs of each algorithm."
            + ' To compare them on its folds, use by="dataset".'
            * bool(within)
        )


def _warn_of_gaps(study: Study, pairs: Pairs, dropped: Ints) -> None:
    """Warn where a pair lost scores, or one of its algorithms has failed runs."""
    aligned, totals = study.aligned, study.units.totals
    if study.warned or (study.units.whole and not dropped.any()):
        return
    failed = aligned.tally(aligned.listed) > totals[:-1]
    part = np.tile(pairs.part, 2)
    slots = np.concatenate([pairs.x_slot, pairs.y_slot])
    affected = np.tile(dropped > 0, 2) | (failed[slots, part] & (slots >= 0))
    if affected.any():
        lacking = affected & (totals[slots, part] < aligned.part_width[part])
        study.warn_of_gaps(part[lacking], slots[lacking])


def matched_scores(units: Units, pairs: Pairs) -> pd.DataFrame:
    """One pair's scores on the units that both have, and the sign of x − y on each."""
    matched = units.match(pairs.part, pairs.x_slot, pairs.y_slot)
    d = subtract(matched.x, matched.y, matched.noise)
    return pd.DataFrame(
        {"x": matched.x[0], "y": matched.y[0], "sign": np.sign(d.values[0])}
    ).dropna()
