"""The Weka Experimenter's CSV."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import pandas as pd
import pyarrow as pa

from sigtest.data.columns import find_column
from sigtest.io.long import read_long
from sigtest.io.numbers import as_text
from sigtest.io.sheet import Sheet

_COLUMNS = {
    "algorithm": "Key_Scheme",
    "dataset": "Key_Dataset",
    "repeat": "Key_Run",
    "fold": "Key_Fold",
    "n_train": "Number_of_training_instances",
    "n_test": "Number_of_testing_instances",
}


def read_weka(sheet: Sheet, named: Mapping[str, Hashable], decimal: str | None) -> pd.DataFrame:
    found = {
        role: name for role, name in _COLUMNS.items() if find_column(sheet.names, name) is not None
    }
    at, options_at = (
        find_column(sheet.names, name) for name in ("Key_Scheme", "Key_Scheme_options")
    )
    if at is not None and options_at is not None:
        schemes, options = (as_text(sheet.columns[i]).to_pandas() for i in (at, options_at))
        several = options.groupby(schemes).transform("nunique") > 1
        columns = list(sheet.columns)
        columns[at] = pa.array(
            schemes.mask(several, (schemes + " " + options).str.strip()).tolist()
        )
        sheet = replace(sheet, columns=columns)
    return read_long(sheet, {**found, "score": "Percent_correct", **named}, decimal)
