"""Which pairs to compare, and the families in which their p-values are corrected."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from sigtest.analysis.catalogue import PAIR_TESTS, PostHocTest
from sigtest.analysis.result_rows import slices_of
from sigtest.designs.choice import DatasetsUsed, datasets_of_pairs, within_dataset
from sigtest.designs.samples import ALL_DATASETS, Pairs
from sigtest.designs.within_dataset import WithinDataset
from sigtest.errors import ResultsError, misfit
from sigtest.limits import check_comparisons
from sigtest.options import Options
from sigtest.phrases import shown
from sigtest.scores.pairing import check_pairing
from sigtest.scores.part import Part, check_total_size, count_cells
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.corrections import CORRECTIONS, adjust
from sigtest.stats.pair_corrections import (
    BERGMANN_HOMMEL_UP_TO,
    PAIR_CORRECTIONS,
    adjust_all_pairs,
)

_SMALL_TABLE = 1_000_000  # cells


@dataclass(frozen=True)
class PairsInPart:
    """Some pairs of one part's algorithms, which are given as rows of its table."""

    part: Part
    x: Ints
    y: Ints
    dataset: Ints | None = None  # where each pair is to be compared on just one dataset

    @cached_property
    def within(self) -> WithinDataset:
        return within_dataset(self.part.scores)

    @cached_property
    def datasets(self) -> DatasetsUsed:
        """The datasets on which each pair rests."""
        if self.dataset is not None:
            one = np.ones_like(self.dataset)
            return DatasetsUsed(self.dataset, one, one > 0)
        anywhere = np.full(len(self.x), ALL_DATASETS)
        return datasets_of_pairs(self.within, Pairs(self.x, self.y, anywhere))

    def where(self, pair: int) -> str:
        """Words that place one pair in a message."""
        return self.part.where(None if self.dataset is None else int(self.dataset[pair]))


@dataclass(frozen=True)
class Selection:
    """The pairs of every part. Results have a row for each, in this order."""

    by_part: Sequence[PairsInPart]
    named: Sequence[int] | None = None  # the codes of x and y, where one pair was asked for
    every_pair: bool = False

    @property
    def parts(self) -> list[Part]:
        return [pairs.part for pairs in self.by_part]

    @cached_property
    def part(self) -> Ints:
        """Each pair's position among the parts."""
        return np.repeat(np.arange(len(self.by_part)), [len(pairs.x) for pairs in self.by_part])

    @cached_property
    def slices(self) -> list[slice]:
        """The result rows of each part."""
        return slices_of(self.part, len(self.by_part))

    @cached_property
    def codes(self) -> tuple[Ints, Ints]:
        """The codes of each pair's x and y, which mean the same in every part."""
        x = np.concatenate([pairs.part.algorithms[pairs.x] for pairs in self.by_part])
        return x, np.concatenate([pairs.part.algorithms[pairs.y] for pairs in self.by_part])

    def check(self, *, whole_table: bool = False) -> None:
        """Refuse tables that are too large, or whose labels do not pair up.

        Of a named pair only its own labels matter, unless the test uses the ``whole_table``.
        """
        check_total_size(self.parts)
        check_pairing(self.parts, None if whole_table else self.named)

    def spans_parts(self, options: Options) -> bool:
        """Whether several parts, or several datasets, are corrected as one family."""
        return options["family"] == "all" and bool(
            self._own_family[-1] > 0 or len(self.by_part) > 1
        )

    def family(self, options: Options) -> Ints:
        """The number of each pair's family, in rising order."""
        return np.zeros_like(self.part) if options["family"] == "all" else self._own_family

    @cached_property
    def _own_family(self) -> Ints:
        """A family for each part, or for each dataset where the pairs are compared on each."""
        datasets = [pairs.dataset for pairs in self.by_part if pairs.dataset is not None]
        if not datasets:
            return self.part
        starts = (np.diff(self.part) != 0) | (np.diff(np.concatenate(datasets)) != 0)
        return np.append(0, np.cumsum(starts))

    def family_sizes(self, tested: Bools, options: Options) -> Ints:
        """For each pair, the number of tested comparisons in its family."""
        family = self.family(options)
        return np.bincount(family[tested], minlength=family[-1] + 1)[family]

    def adjusted(self, p: Floats, options: Options) -> Floats:
        """The p-values after the correction for multiple comparisons."""
        correction = options["correction"]
        if correction in CORRECTIONS:
            return adjust(p, self.family(options), correction)
        parts = zip(self.by_part, self.slices, strict=True)
        return np.concatenate(
            [adjust_all_pairs(p[rows], pairs.x, pairs.y, correction) for pairs, rows in parts]
        )


def one_pair(parts: Sequence[Part], x: Hashable, y: Hashable, options: Options) -> Selection:
    named = [parts[0].code_of(x), parts[0].code_of(y)]
    if named[0] == named[1]:
        raise ResultsError(f"x and y are both {shown(x)}. Name two different algorithms.")
    # Where the table would be mostly gaps, only the pair's own rows are laid out.
    rows = sum(len(part.unit_rows.column) for part in parts)
    sparse = count_cells(parts) >= max(4 * rows, _SMALL_TABLE)
    narrow = sparse and not isinstance(PAIR_TESTS.get(options["test"]), PostHocTest)
    selected = []
    for whole in parts:
        part = whole.only(named) if narrow else whole.including(named)
        rows_of_pair = part.algorithms.searchsorted(named)
        selected.append(PairsInPart(part, rows_of_pair[:1], rows_of_pair[1:]))
    return Selection(selected, named=named)


def every_pair(parts: Sequence[Part]) -> Selection:
    check_comparisons(sum(len(p.algorithms) * (len(p.algorithms) - 1) // 2 for p in parts))
    indices = {k: np.triu_indices(k, 1) for k in {len(part.algorithms) for part in parts}}
    selected = [PairsInPart(part, *indices[len(part.algorithms)]) for part in parts]
    return Selection(selected, every_pair=True)


def against(parts: Sequence[Part], baseline: Hashable) -> Selection:
    """Every other algorithm as x, against a baseline as y."""
    code = parts[0].code_of(baseline)
    selected = []
    for part in (whole.including([code]) for whole in parts):
        others = np.flatnonzero(part.algorithms != code)
        selected.append(PairsInPart(part, others, np.full_like(others, part.row_of(code))))
    check_comparisons(sum(len(pairs.x) for pairs in selected))
    return Selection(selected)


def one_pair_or_all(
    parts: Sequence[Part], x: Hashable | None, y: Hashable | None, options: Options
) -> Selection:
    if (x is None) != (y is None):
        raise ResultsError("Name both x and y for one pair, or neither for all pairs.")
    return every_pair(parts) if x is None else one_pair(parts, x, y, options)


def check_correction(selection: Selection, options: Options, *, of_equality: bool = True) -> None:
    """Refuse a correction that needs a test ``of_equality`` for all pairs, if that is not so."""
    name = options["correction"]
    if name not in PAIR_CORRECTIONS:
        return
    if selection.spans_parts(options) or not (selection.every_pair and of_equality):
        why = "fits only a family that tests all pairs of one part for a difference"
        raise misfit("correction", name, why, CORRECTIONS)
    k = max(len(part.algorithms) for part in selection.parts)
    if name == "bergmann_hommel" and k > BERGMANN_HOMMEL_UP_TO:
        why = f"takes at most {BERGMANN_HOMMEL_UP_TO} algorithms, and there are {k}"
        raise misfit("correction", name, why, ["shaffer", *CORRECTIONS])


def for_any_family(options: Options) -> Options:
    """The options with Holm's correction in place of one that needs all pairs."""
    return options if options["correction"] in CORRECTIONS else options | {"correction": "holm"}
