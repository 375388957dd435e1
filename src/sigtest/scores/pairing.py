"""The refusal of folds or items whose labels do not match from one algorithm to another.

If one algorithm numbers its folds from 0 and another from 1, pairing by label is wrong. Runs that
are merely absent can look the same. They are told apart by the other datasets, in any part, on
which the algorithms do have the labels in question.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import combinations, product

import numpy as np

from sigtest.columns.labels import combine
from sigtest.errors import Keyword, Pieces, ResultsError
from sigtest.phrases import listing, shown
from sigtest.scores.part import Part
from sigtest.stats.arrays import Bools, Ints

_IF_ABSENT = (" If the other runs are just absent, say so with ", Keyword("missing", "drop"), ".")


def check_pairing(parts: Sequence[Part], compared: Sequence[int] | None = None) -> None:
    """``compared`` holds the codes of the only algorithms that are compared, if not all are."""
    first = parts[0]
    if first.unit in ("", "run") or first.preparation.missing == "drop":
        return
    if first.rows.filled is not None:
        parts = [replace(part, rows=part.unfilled_rows) for part in parts]
    if all(part.scores.complete for part in parts):
        return
    incomplete = [_incomplete(part, compared) for part in parts]
    if not any((cells.sum(axis=0) > 1).any() for cells in incomplete):
        return
    _refuse_disjoint_labels(parts, incomplete)
    if "fold" in first.rows.keys:
        for role in ("fold", "repeat"):
            if role in first.rows.keys:
                _refuse_shifted_labels(parts, incomplete, role)


def advice_on_runs(parts: Sequence[Part]) -> Pieces:
    """How to say that the folds or repeats are independent runs, where they could be."""
    roles = parts[0].rows.keys.keys() & {"repeat", "fold", "item"}
    keys = {role for role in roles if any(np.ptp(part.rows.keys[role].codes) for part in parts)}
    if keys not in ({"repeat"}, {"fold"}):
        return []
    opening = " If they are independent runs, such as seeds, "
    if (column := parts[0].results.column_of(*keys)) is not None:
        return [f"{opening}use ", Keyword("run", column), "."]
    sizes = Keyword("n_train", None), " and ", Keyword("n_test", None)
    return [f"{opening}and not resamples, leave out the sizes with ", *sizes, "."]


def _incomplete(part: Part, compared: Sequence[int] | None) -> Bools:
    """``(algorithms, datasets)``: where a compared algorithm has rows for only some units."""
    counts = part.scores.listed_counts
    incomplete = (counts > 0) & (counts < part.scores.dataset_sizes)
    if compared is not None:
        incomplete &= np.isin(part.algorithms, compared)[:, None]
    return incomplete


def _refuse_disjoint_labels(parts: Sequence[Part], incomplete: Sequence[Bools]) -> None:
    """Refuse an algorithm that has none of the labels, on any dataset, that another has here."""
    suspects = [_with_room_for_two(*both) for both in zip(parts, incomplete, strict=True)]
    if not any(map(len, suspects)):
        return
    roles = [role for role in parts[0].scores.labels if role != "dataset"]
    keys, key_count = _numbered_keys(parts, roles)
    used = []
    for part, key in zip(parts, keys, strict=True):
        row, column = np.nonzero(part.scores.listed)
        used.append(part.algorithms[row].astype(np.int64) * key_count + key[column])
    used_anywhere = np.unique(np.concatenate(used))

    for part, cells, datasets, key in zip(parts, incomplete, suspects, keys, strict=True):
        for dataset in datasets.tolist():
            rows = np.flatnonzero(cells[:, dataset])
            columns = part.scores.columns_of(dataset)
            here = part.scores.listed[rows, columns].astype(np.float32)
            wanted = part.algorithms[rows, None].astype(np.int64) * key_count + key[columns]
            anywhere = used_anywhere.take(used_anywhere.searchsorted(wanted), mode="clip") == wanted
            for pair in np.argwhere(anywhere.astype(np.float32) @ here.T == 0)[:1]:
                role = max(roles, key=lambda role: _share_none(part, role, dataset, rows[pair]))
                raise ResultsError(
                    f"{_evidence(part, role, dataset, rows[pair])}, so none of their scores are "
                    f"pairs. Give the same {role}s the same labels.",
                    *advice_on_runs(parts),
                    *_IF_ABSENT,
                )


def _with_room_for_two(part: Part, incomplete: Bools) -> Ints:
    """The datasets on which two algorithms have so few units that they might share none."""
    if len(incomplete) < 2:
        return np.zeros(0, dtype=np.int64)
    sizes = part.scores.dataset_sizes
    fewest = np.sort(np.where(incomplete, part.scores.listed_counts, sizes), axis=0)
    return np.flatnonzero(fewest[0] + fewest[1] <= sizes)


def _numbered_keys(parts: Sequence[Part], roles: list[str]) -> tuple[list[Ints], int]:
    """For each part, a number for each column's labels in these roles; and how many there are."""
    widths = [part.scores.values.shape[1] for part in parts]
    columns = [
        (
            np.concatenate([part.scores.labels[role].codes for part in parts]),
            parts[0].scores.labels[role].size,
        )
        for role in roles
    ]
    key, count = combine(columns, sum(widths))
    return np.split(key, np.cumsum(widths)[:-1]), count


def _refuse_shifted_labels(parts: Sequence[Part], incomplete: Sequence[Bools], role: str) -> None:
    """Refuse two algorithms whose labels have the same count but start at different places."""
    ranges = [_label_ranges(part, role) for part in parts]
    users = cache(lambda: _users_of_ranges(parts, ranges))  # seldom needed, and slow
    for part, cells, (first, last) in zip(parts, incomplete, ranges, strict=True):
        for dataset, early, late, pairs in _shifted_ranges(cells, first, last):
            if (early, late) in users():
                continue
            spanning = [codes for (a, b), codes in users().items() if a <= early and b >= late]
            has_all_somewhere = set().union(*spanning)
            for pair in pairs:
                if has_all_somewhere.isdisjoint(part.algorithms[list(pair)].tolist()):
                    raise ResultsError(
                        f"{_evidence(part, role, dataset, np.array(pair))}. The labels look "
                        f"shifted, which would pair each {role} with another. Number them alike.",
                        *_IF_ABSENT,
                    )


def _label_ranges(part: Part, role: str) -> tuple[Ints, Ints]:
    """``(algorithms, datasets)``: the first and last label's codes; the last is −1 for none."""
    scores = part.scores
    codes, size = scores.labels[role].codes, scores.labels[role].size
    first = np.minimum.reduceat(np.where(scores.listed, codes, size), scores.dataset_starts, axis=1)
    last = np.maximum.reduceat(np.where(scores.listed, codes, -1), scores.dataset_starts, axis=1)
    return first, last


def _users_of_ranges(
    parts: Sequence[Part], ranges: Sequence[tuple[Ints, Ints]]
) -> dict[tuple[int, int], set[int]]:
    """For each first and last label, the codes of the algorithms that have them on some dataset."""
    users = defaultdict(set)
    for part, (first, last) in zip(parts, ranges, strict=True):
        row, dataset = np.nonzero(last >= 0)
        cells = np.stack([first[row, dataset], last[row, dataset], part.algorithms[row]], axis=1)
        for start, end, code in set(map(tuple, cells.tolist())):
            users[start, end].add(code)
    return users


def _shifted_ranges(
    incomplete: Bools, first: Ints, last: Ints
) -> Iterator[tuple[int, int, int, Iterator[tuple[int, int]]]]:
    """Each dataset with two equally long ranges of labels, one after the other.

    With it come the first label of the earlier range, the last of the later, and the pairs of
    algorithms that have those two ranges.
    """

    def varies(ends: Ints) -> Bools:
        lowest = ends.min(axis=0, where=incomplete, initial=ends.max())
        differ: Bools = lowest < ends.max(axis=0, where=incomplete, initial=-1)
        return differ

    for dataset in np.flatnonzero(varies(first) & varies(last)).tolist():
        rows = defaultdict(list)
        for row in np.flatnonzero(incomplete[:, dataset]).tolist():
            rows[int(first[row, dataset]), int(last[row, dataset])].append(row)
        for early, late in combinations(sorted(rows), 2):
            length = early[1] - early[0] + 1
            together = late[1] - early[0] + 1
            just_gaps = _is_customary(together) and not _is_customary(length)
            if length == late[1] - late[0] + 1 and not just_gaps:
                yield dataset, early[0], late[1], product(rows[early], rows[late])


def _is_customary(folds: int) -> bool:
    """Folds 0–8 against 1–9 are 10 folds, of which each lacks one: nobody runs 9."""
    return folds <= 5 or folds == 8 or folds % 5 == 0


def _label_codes(part: Part, role: str, dataset: int, row: int) -> Ints:
    scores = part.scores
    columns = scores.columns_of(dataset)
    return np.unique(scores.labels[role].codes[columns][scores.listed[row, columns]])


def _share_none(part: Part, role: str, dataset: int, pair: Ints) -> bool:
    x, y = (_label_codes(part, role, dataset, row) for row in pair)
    return role != "cluster" and not np.isin(x, y).any()


def _evidence(part: Part, role: str, dataset: int, pair: Ints) -> str:
    """Such as "On 'iris', 'a' has the folds 0, 1, but 'b' has the folds 1, 2"."""
    clauses = []
    for row in pair:
        name = part.all_algorithms[part.algorithms[row]]
        labels = part.scores.labels[role].of(_label_codes(part, role, dataset, row))
        clauses.append(f"{shown(name)} has the {role}s {listing(labels)}")
    evidence = ", but ".join(clauses)
    if "dataset" not in part.scores.labels:
        return evidence
    datasets = part.dataset_labels
    return f"On {shown(datasets.of(datasets.codes)[dataset])}, {evidence}"
