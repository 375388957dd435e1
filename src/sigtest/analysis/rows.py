"""The columns of a result row."""

import numpy as np
import pandas as pd
import pandera.pandas as pa

from sigtest.stats.arrays import Bools, Floats, Ints

VERDICTS = pd.CategoricalDtype(["LOSS", "TIE", "WIN"], ordered=True)


def _number(*checks: pa.Check) -> pa.Column:
    return pa.Column(np.float64, list(checks), nullable=True)


def _count() -> pa.Column:
    return pa.Column(np.int64, pa.Check.ge(0))


PAIRS_SCHEMA = pa.DataFrameSchema(
    {
        "x": pa.Column(),
        "y": pa.Column(),
        "significance": pa.Column(checks=pa.Check.isin(list(VERDICTS.categories)), nullable=True),
        **{name: _number() for name in ("diff_mean", "ci_low", "ci_high")},
        **{name: _number(pa.Check.in_range(0, 1)) for name in ("p_value", "p_adjusted")},
        **{name: _count() for name in ("n", "wins", "ties", "losses")},
        **{name: _number() for name in ("effect_size", "x_mean", "y_mean")},
        **{name: _number(pa.Check.ge(0)) for name in ("x_std", "y_std", "diff_std")},
        "t_statistic": _number(),
        "correlation": _number(pa.Check.in_range(-1, 1)),
        "dropped": _count(),
        "test": pa.Column(),
        "method": pa.Column(),
        "note": pa.Column(nullable=True),
    },
    name="pairs",
    description="One row a comparison of x with y, after any metric and by columns.",
)

COLUMNS = list(PAIRS_SCHEMA.columns)
COLUMNS.insert(COLUMNS.index("ci_low"), "diff_median")  # only beside an interval of the median


def as_verdicts(verdict: Ints, tested: Bools) -> pd.Categorical:
    codes = np.where(tested, verdict + 1, -1)
    return pd.Categorical.from_codes(codes, dtype=VERDICTS, validate=False)


def verdict_signs(rows: pd.DataFrame) -> Floats:
    """1 for a WIN, 0 for a TIE, −1 for a LOSS, and NaN for no verdict."""
    codes = rows["significance"].cat.codes.to_numpy()
    return np.where(codes < 0, np.nan, codes - 1.0)
