"""A sheet with one row a run."""

from collections.abc import Hashable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from sigtest.data.columns import LABELS, find_roles, with_standard_names
from sigtest.data.schema import missing_columns
from sigtest.errors import ResultsError
from sigtest.io.cells import read_labels, read_other, read_scores
from sigtest.io.sheet import Sheet


def read_long(sheet: Sheet, named: Mapping[str, Hashable], decimal: str | None) -> pd.DataFrame:
    sheet = _without_saved_index(sheet)
    roles = find_roles(sheet.names, named)
    if lacking := missing_columns(roles, sheet.names, "wide=True"):
        raise ResultsError(lacking)
    labels = {at: role for role, at in roles.items() if role in LABELS}

    def read(at: int) -> "pd.Series[Any]":
        if at in labels:
            return read_labels(sheet, at, labels[at])
        return (read_scores if at in roles.values() else read_other)(sheet, at, decimal)

    # Arrow works outside the interpreter's lock, so columns convert side by side.
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        columns = dict(enumerate(pool.map(read, range(len(sheet.names)))))
    frame = pd.DataFrame(columns, copy=False)
    empty = {at: columns[at].isna().to_numpy() for at in labels if columns[at].hasnans}

    if empty:
        scored = frame[roles["score"]].notna().to_numpy()
        for at, missing in empty.items():
            if (missing & scored).any():
                problem = (
                    "is empty on a row with a score. Fill it in, or delete the row if "
                    "it is a total."
                )
                raise sheet.refusal(int((missing & scored).argmax()), at, problem)
        # A line with one cell, such as a footnote, is no run.
        runs = np.flatnonzero(frame.notna().sum(axis=1) > 1)
        frame = frame.iloc[runs]
        whole = [at for at in empty if frame[at].dtype == "Int64" and not frame[at].hasnans]
        frame = frame.astype(dict.fromkeys(whole, np.int64))
    frame.columns = pd.Index([name or f"column {at + 1}" for at, name in enumerate(sheet.names)])
    return with_standard_names(frame, roles)


def _without_saved_index(sheet: Sheet) -> Sheet:
    first = next((at for at, name in enumerate(sheet.names) if name != ""), 0)
    return replace(sheet, names=sheet.names[first:], columns=sheet.columns[first:])
