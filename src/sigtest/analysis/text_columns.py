"""Text columns of result rows, each distinct phrase made once however many rows share it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sigtest.stats.arrays import Bools, Ints

TOO_FEW_SHARED = "too few shared scores to test"
UNKNOWN_RATIO = "the test/train ratio is unknown"
TOO_FEW_UNITS = "too few units ever to reach the level"
NO_VARIANCE = "no variance in the differences"
UNCORRECTED = "uncorrected test on folds, which may overlap: differences look surer than they are"


def texts(phrases: Sequence[str | None], codes: Ints) -> "pd.Index[Any]":
    # As objects, rows share one string, and frames of different calls concatenate and compare.
    cells = np.array(phrases, dtype=object).take(codes)
    column: pd.Index[Any] = pd.Index(cells, dtype=object, copy=False)
    return column


def notes(conditions: Mapping[str, Bools]) -> "pd.Index[Any]":
    """For each row, those of up to eight phrases whose condition holds."""
    codes = np.packbits(np.array(list(conditions.values())), axis=0, bitorder="little")[0]
    phrases = [""] * (1 << len(conditions))
    for code in np.flatnonzero(np.bincount(codes)).tolist():
        phrases[code] = "; ".join(text for bit, text in enumerate(conditions) if code >> bit & 1)
    return texts(phrases, codes)


def direction_phrase(higher_better: bool) -> str:
    return f"{'higher' if higher_better else 'lower'} is better"
