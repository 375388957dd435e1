"""A file with the two scores of each dataset that become 0 and 1."""

from pathlib import Path

import pandas as pd

from sigtest.errors import Keyword, ResultsError
from sigtest.io.formats.files import read_sheet
from sigtest.io.labels import read_scores
from sigtest.io.long_table import only_runs
from sigtest.io.raw_table import as_text
from sigtest.io.request import Request
from sigtest.phrases import listing


def read_anchors(file: Path) -> pd.DataFrame:
    sheet = only_runs(read_sheet(file, file.name, Request({}, wide=True)))
    if len(sheet.names) != 3:
        raise ResultsError(
            f"{file.name}: The table for ",
            Keyword("normalize"),
            " needs three columns: the dataset, the score that becomes 0 and the one that becomes "
            f"1. It has {listing(sheet.names, 12)}.",
        )
    datasets, *ends = sheet.columns
    scores = read_scores(ends, sheet, None).to_numpy().reshape(2, -1).T
    return pd.DataFrame(scores, as_text(datasets).fillna("").tolist(), sheet.names[1:])
