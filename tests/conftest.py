import os
import sys
from pathlib import Path

import pandas as pd
import pytest

os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(scope="session")
def data():
    """The folder of public results tables, which are not ours to ship."""
    folder = os.environ.get("SIGTEST_DATA")
    if not folder:
        pytest.skip("SIGTEST_DATA does not name the folder of public results")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def public(data):
    """A public table by its stem, read by pandas alone."""

    def read(stem):
        [path] = data.glob(f"{stem}.csv*")
        return pd.read_csv(path, keep_default_na=False, na_values=[""])

    return read


@pytest.fixture(scope="session")
def reference(public):
    """For a table and a pattern: the pattern's groups and the value, to its stated tolerance."""
    values = public("reference_values")

    def find(table, pattern, count):
        rows = values[values["table"] == table]
        rows = rows[rows["quantity"].str.fullmatch(pattern)]
        assert len(rows) == count
        groups = rows["quantity"].str.extract(f"^({pattern})$").iloc[:, 1:].to_numpy()
        return [
            (*names, pytest.approx(value, rel=1e-9, abs=0 if pd.isna(tolerance) else tolerance))
            for names, value, tolerance in zip(
                groups, rows["value"], rows["tolerance"], strict=True
            )
        ]

    return find


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    if "matplotlib.pyplot" in sys.modules:
        sys.modules["matplotlib.pyplot"].close("all")
