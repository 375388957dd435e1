"""The refusal of algorithms whose keys on a dataset do not meet, so that no pairing is true.

Runs that are merely absent can look the same. They are told apart by the other datasets, on which
the algorithms do have the labels in question.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, product
from typing import Any

import numpy as np

from sigtest.columns.labels import combine
from sigtest.data.alignment import Aligned
from sigtest.errors import Keyword, ResultsError
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Bools, Ints


def refuse_keys_that_do_not_meet(
    aligned: Aligned, among: list[int] | None, as_runs: Sequence[str | Keyword]
) -> None:
    """``among``: the only algorithms that are compared, if not all are.

    ``as_runs``: the advice for keys that are really independent runs.
    """
    listed, start = aligned.listed[:-1], aligned.dataset_start
    counts = np.add.reduceat(listed, start, axis=1, dtype=np.int32)
    short = (counts > 0) & (counts < aligned.dataset_width)
    doubtful = np.flatnonzero(short.sum(axis=0) > 1)
    if not len(doubtful):
        return
    owners = np.full(counts.shape, -1)
    slots, datasets = np.nonzero(counts)
    lineup = aligned.lineup
    owners[slots, datasets] = lineup.algorithm[lineup.first[aligned.dataset_part[datasets]] + slots]
    compared = short if among is None else short & np.isin(owners, among)
    fewest = np.sort(np.where(compared, counts, len(listed[0]))[:, doubtful], axis=0)
    apart = doubtful[fewest[0] + fewest[1] <= aligned.dataset_width[doubtful]]
    if len(apart):
        _refuse_disjoint(aligned, owners, compared, apart, as_runs)
    if "fold" in aligned.column_keys:
        for role in ("fold", "repeat"):
            if role in aligned.column_keys:
                _refuse_shifted(aligned, role, owners, compared)


def _columns(aligned: Aligned, dataset: int) -> slice:
    start = aligned.dataset_start[dataset]
    return slice(start, start + aligned.dataset_width[dataset])


def _refuse_disjoint(
    aligned: Aligned,
    owners: Ints,
    compared: Bools,
    datasets: Ints,
    as_runs: Sequence[str | Keyword],
) -> None:
    keys = {role: at for role, at in aligned.column_keys.items() if role != "dataset"}
    key, count = combine([(at.codes, at.size) for at in keys.values()], aligned.shape[1])
    algorithm = aligned.lineup.algorithm[aligned.row_place].astype(np.int64)
    ever = np.append(np.unique(algorithm * count + key[aligned.row_column]), -1)
    for dataset in datasets.tolist():
        slots, columns = np.flatnonzero(compared[:, dataset]), _columns(aligned, dataset)
        here = aligned.listed[slots, columns].astype(np.float32)
        wanted = owners[slots, dataset, None] * count + key[columns]
        anywhere = (ever[ever[:-1].searchsorted(wanted)] == wanted).astype(np.float32)
        for a, b in np.argwhere(anywhere @ here.T == 0)[:1]:
            role = max(keys, key=lambda role: _differ(aligned, role, dataset, slots[[a, b]]))
            raise ResultsError(
                f"{_evidence(aligned, role, dataset, slots[[a, b]])}, so none of their scores are "
                f"pairs. Give the same {role}s the same labels.",
                *as_runs,
                *_IF_ABSENT,
            )


def _refuse_shifted(aligned: Aligned, role: str, owners: Ints, compared: Bools) -> None:
    codes, start = aligned.column_keys[role].codes, aligned.dataset_start
    listed, size = aligned.listed[:-1], aligned.column_keys[role].size
    low = np.minimum.reduceat(np.where(listed, codes, size), start, axis=1)
    high = np.maximum.reduceat(np.where(listed, codes, -1), start, axis=1)

    def vary(ends: Ints) -> Any:
        return ends.min(axis=0, where=compared, initial=size) < ends.max(
            axis=0, where=compared, initial=-1
        )

    if not len(datasets := np.flatnonzero(vary(low) & vary(high))):
        return
    spans = set(np.unique((low.astype(np.int64) * size + high)[owners >= 0]).tolist())
    for dataset in datasets.tolist():
        slots = defaultdict(list)
        for slot in np.flatnonzero(compared[:, dataset]).tolist():
            slots[int(low[slot, dataset]), int(high[slot, dataset])].append(slot)
        for early, late in combinations(sorted(slots), 2):
            own, together = early[1] - early[0] + 1, late[1] - early[0] + 1
            if own != late[1] - late[0] + 1 or early[0] * size + late[1] in spans:
                continue
            if _is_customary(together) and not _is_customary(own):
                continue
            spanning = set(owners[(low <= early[0]) & (high >= late[1])].tolist())
            for pair in product(slots[early], slots[late]):
                if not spanning & set(owners[pair, dataset].tolist()):
                    raise ResultsError(
                        f"{_evidence(aligned, role, dataset, np.array(pair))}. The labels look "
                        f"shifted, which would pair each {role} with another. Number them alike.",
                        *_IF_ABSENT,
                    )


def _is_customary(folds: int) -> bool:
    """Folds 0–8 against 1–9 are 10 folds, of which each lacks one: nobody runs 9."""
    return folds <= 5 or folds == 8 or folds % 5 == 0


_IF_ABSENT = (" If the other runs are just absent, say so with ", Keyword("missing", "drop"), ".")


def _labels(aligned: Aligned, role: str, dataset: int, slot: int) -> Ints:
    columns = _columns(aligned, dataset)
    return np.unique(aligned.column_keys[role].codes[columns][aligned.listed[slot, columns]])


def _differ(aligned: Aligned, role: str, dataset: int, slots: Ints) -> bool:
    a, b = (_labels(aligned, role, dataset, slot) for slot in slots)
    return role != "cluster" and not np.isin(a, b).any()


def _evidence(aligned: Aligned, role: str, dataset: int, slots: Ints) -> str:
    lineup, labels = aligned.lineup, aligned.column_keys[role]
    codes = lineup.algorithm[lineup.first[aligned.dataset_part[dataset]] + slots]
    x, y = (
        f"{shown(name)} has the {role}s {listing(labels.of(_labels(aligned, role, dataset, slot)))}"
        for name, slot in zip(aligned.rows.keys["algorithm"].of(codes), slots, strict=True)
    )
    if "dataset" not in aligned.column_keys:
        return f"{x}, but {y}"
    [name] = aligned.labels_at("dataset", aligned.dataset_start[[dataset]])
    return f"On {shown(name)}, {x}, but {y}"
