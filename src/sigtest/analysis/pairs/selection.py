"""Which pairs to compare, and the families in which their p-values are corrected."""

from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from sigtest.analysis.catalogue import PAIR_TESTS, PostHocTest
from sigtest.analysis.result_rows import slices_of
from sigtest.designs.samples import Pairs, pairs_of
from sigtest.errors import ResultsError, misfit
from sigtest.limits import check_comparisons
from sigtest.options import Options
from sigtest.phrases import shown
from sigtest.scores.part import Part, count_cells
from sigtest.stats.arrays import Bools, Floats, Ints, starts_a_group
from sigtest.stats.corrections import CORRECTIONS, adjust
from sigtest.stats.pair_corrections import (
    BERGMANN_HOMMEL_UP_TO,
    PAIR_CORRECTIONS,
    adjust_all_pairs,
)

_SMALL_TABLE = 1_000_000  # cells


class Selection:
    """The pairs to compare in every part. Results have a row for each, in this order."""

    def __init__(
        self,
        parts: Sequence[Part],
        pairs: Sequence[Pairs],
        *,
        named_pair: Sequence[int] | None = None,
        every_pair: bool = False,
        by_dataset: bool = False,
    ) -> None:
        self.parts = parts
        self.pairs = pairs  # of each part, as rows of its table
        self.named_pair = named_pair  # the codes of x and y, where one pair was asked for by name
        self.every_pair = every_pair
        self.by_dataset = by_dataset  # each pair is compared on one dataset, in rising order

        # For each result row: its part, and the codes of x and y, which hold in every part.
        self.part = np.repeat(np.arange(len(parts)), [len(own.x) for own in pairs])
        each_part = list(zip(parts, pairs, strict=True))
        self.x = np.concatenate([part.algorithms[own.x] for part, own in each_part])
        self.y = np.concatenate([part.algorithms[own.y] for part, own in each_part])

    def each_part(self) -> Iterator[tuple[Part, Pairs, slice]]:
        """Each part with its pairs, and their rows among the results."""
        return zip(self.parts, self.pairs, slices_of(self.part, len(self.parts)), strict=True)

    def family(self, option: str) -> Ints:
        """The number of each row's family, in rising order, for a value of ``family=``."""
        if option == "all":
            return np.zeros_like(self.part)
        if not self.by_dataset:
            return self.part
        dataset = np.concatenate([own.dataset for own in self.pairs])
        return np.cumsum(starts_a_group([self.part, dataset], len(dataset))) - 1

    def spans_parts(self, options: Options) -> bool:
        """Whether several parts, or several datasets, are corrected as one family."""
        several = len(self.parts) > 1 or self.family("each")[-1] > 0
        return bool(several) and options["family"] == "all"

    def adjusted(self, p: Floats, options: Options) -> Floats:
        """The p-values after the correction for multiple comparisons."""
        correction = options["correction"]
        if correction in CORRECTIONS:
            return adjust(p, self.family(options["family"]), correction)
        return np.concatenate(
            [adjust_all_pairs(p[at], own.x, own.y, correction) for _, own, at in self.each_part()]
        )

    def family_sizes(self, tested: Bools, options: Options) -> Ints:
        """For each row, the number of tested comparisons in its family."""
        family = self.family(options["family"])
        return np.bincount(family[tested], minlength=family[-1] + 1)[family]


def one_pair(parts: Sequence[Part], x: Hashable, y: Hashable, options: Options) -> Selection:
    named_pair = [parts[0].code_of(name) for name in (x, y)]
    if named_pair[0] == named_pair[1]:
        raise ResultsError(f"x and y are both {shown(x)}. Name two different algorithms.")
    # Where the table would be mostly gaps, only the pair's own rows are laid out.
    rows = sum(len(part.unit_rows.column) for part in parts)
    sparse = count_cells(parts) >= max(4 * rows, _SMALL_TABLE)
    narrow = sparse and not isinstance(PAIR_TESTS.get(options["test"]), PostHocTest)
    parts = [part.only(named_pair) if narrow else part.including(named_pair) for part in parts]
    pairs = [pairs_of(*part.algorithms.searchsorted(named_pair)[:, None]) for part in parts]
    return Selection(parts, pairs, named_pair=named_pair)


def every_pair(parts: Sequence[Part]) -> Selection:
    sizes = [len(part.algorithms) for part in parts]
    check_comparisons(sum(k * (k - 1) // 2 for k in sizes))
    pairs = {k: pairs_of(*np.triu_indices(k, 1)) for k in set(sizes)}
    return Selection(parts, [pairs[k] for k in sizes], every_pair=True)


def against(parts: Sequence[Part], baseline: Hashable) -> Selection:
    """Every other algorithm as x, against a baseline as y."""
    code = parts[0].code_of(baseline)
    parts = [part.including([code]) for part in parts]
    check_comparisons(sum(len(part.algorithms) - 1 for part in parts))
    pairs = []
    for part in parts:
        others = np.flatnonzero(part.algorithms != code)
        pairs.append(pairs_of(others, np.full_like(others, part.algorithms.searchsorted(code))))
    return Selection(parts, pairs)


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
