"""The pandera schema of a results frame, and its failures put into words."""

import warnings
from collections.abc import Collection, Hashable, Mapping
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pandera.pandas as pa
from pandera.config import ValidationDepth, config_context
from pandera.errors import SchemaError, SchemaErrors

from sigtest.data.columns import KEYS, LABELS, SIZES
from sigtest.errors import ResultsError
from sigtest.phrases import counted, listing, shown
from sigtest.stats.arrays import Floats

# A check answers with one truth value where all is well, as pandera is slow to digest a column.


def _finite(scores: "pd.Series[float]") -> Any:
    infinite = np.isinf(scores.to_numpy())
    return not infinite.any() or pd.Series(~infinite, index=scores.index)


def _positive(sizes: "pd.Series[float]") -> Any:
    wrong = (sizes.to_numpy() <= 0) | np.isinf(sizes.to_numpy())
    return not wrong.any() or pd.Series(~wrong, index=sizes.index)


def _keyed_and_labelled(frame: pd.DataFrame) -> Any:
    names = frame.columns.tolist()
    if not len(frame) or _lacking(names):
        return False
    gappy = [role for role in LABELS if role in names and np.any(frame[role].array.isna())]
    return not gappy or frame[gappy].notna().all(axis=1) | frame["score"].isna()


def _numbers(check: Any, name: str, *, required: bool) -> pa.Column:
    checks = pa.Check(check, name=name, ignore_na=False)
    return pa.Column(np.float64, checks, nullable=True, coerce=True, required=required)


RESULTS_SCHEMA = pa.DataFrameSchema(
    {role: pa.Column(nullable=True, required=role == "algorithm") for role in LABELS}
    | {"score": _numbers(_finite, "finite", required=True)}
    | {role: _numbers(_positive, "positive", required=False) for role in SIZES},
    checks=pa.Check(
        _keyed_and_labelled,
        name="keyed_and_labelled",
        description="There are rows, a dataset or fold column, and labels for every score.",
        ignore_na=False,
    ),
    name="results",
    description="One row a run. An empty score is a failed run.",
)


_ALONE = {
    role: pa.SeriesSchema(column.dtype, column.checks, nullable=column.nullable)
    for role, column in RESULTS_SCHEMA.columns.items()
    if role not in LABELS
}


def check(
    columns: Mapping[str, "pd.Series[Any]"],
    original: pd.DataFrame,
    names: Mapping[str, Hashable],
    *,
    labelled: bool,
) -> dict[str, Floats]:
    """Validate the role columns, and return the scores and any sizes as doubles.

    ``labelled``: the labels' codes show that none is empty.
    """
    numbers = {role: column for role, column in columns.items() if role in _ALONE}
    # Otherwise an environment variable could switch off both checks and coercion in silence.
    with config_context(validation_enabled=True, validation_depth=ValidationDepth.SCHEMA_AND_DATA):
        # The whole schema takes longer than testing an everyday table. Where only the numbers
        # could fail, their own columns of it go first, and it runs only if they do fail.
        if labelled and len(original) and not _lacking(names):
            with suppress(SchemaError):
                return {
                    role: _ALONE[role].validate(column.copy(deep=False), inplace=True).to_numpy()
                    for role, column in numbers.items()
                }
        # pandera cannot report on a duplicated index.
        roles = pd.DataFrame(
            {role: column.reset_index(drop=True) for role, column in columns.items()}
        )
        try:
            # Older pandera trips a pandas deprecation while it collects the failures.
            with warnings.catch_warnings(action="ignore", category=FutureWarning):
                checked = RESULTS_SCHEMA.validate(roles, lazy=True, inplace=True)
        except SchemaErrors as errors:
            raise ResultsError(_explain(errors.failure_cases, roles, original, names)) from None
    return {role: checked[role].to_numpy() for role in numbers}


def _lacking(found: Collection[str]) -> list[str]:
    required = [role for role in ("algorithm", "score") if role not in found]
    return required or ([] if any(key in found for key in KEYS) else ["dataset", "fold"])


def missing_columns(found: Mapping[str, Any], names: list[Any], wide_remedy: str) -> str | None:
    """Say which required columns are lacking, if any."""
    if not (lacking := _lacking(found)):
        return None
    remedy = ", ".join(f'{role}="…"' for role in lacking)
    wide = lacking == ["algorithm", "score"]
    hint = f" If each algorithm has its own column, use {wide_remedy}." if wide else ""
    problem = "no " + " or ".join(map(repr, lacking))
    return (
        f"The results have {problem} column. Their columns are {listing(names, 12) or 'none'}. "
        f"Say which to use with {remedy}.{hint}"
    )


def empty_labels(name: Hashable, rows: "pd.Index[Any]") -> str:
    return (
        f"The column {shown(name)} is empty on {counted(len(rows), 'row')} with a score "
        f"(index {listing(rows)}). Fill in the label, or drop the row."
    )


def _explain(
    failures: Any, roles: pd.DataFrame, original: pd.DataFrame, names: Mapping[str, Hashable]
) -> str:
    if lacking := missing_columns(
        names,
        original.columns.tolist(),
        "sigtest.from_wide(frame), naming the index 'fold' if the rows are folds",
    ):
        indexed = any(name is not None for name in original.index.names)
        return lacking + (" If labels are in the index, call reset_index()." if indexed else "")
    if not len(roles):
        return "The results are empty: they have no rows. Check any filter that made them."
    failures = failures.dropna(subset="index")
    problems = {
        "coerce_dtype": "not a number",
        "finite": "infinite",
        "positive": "not a positive size",
    }
    for name, problem in problems.items():
        found = failures[failures["check"].astype(str).str.startswith(name)]
        if len(found):
            role = found["column"].iloc[0]
            found = found[found["column"] == role]
            rows = original.index[found["index"].astype(int)]
            remedy = "Correct it, or leave it empty" + (" for a failed run." * (role == "score"))
            return (
                f"The column {shown(names[role])} is {problem} on {counted(len(found), 'row')}: "
                f"{listing(dict.fromkeys(map(str, found['failure_case'])))} "
                f"(index {listing(rows)}). {remedy.removesuffix('.')}."
            )
    for role in LABELS:
        if role in roles and (empty := roles[role].isna() & roles["score"].notna()).any():
            return empty_labels(names[role], original.index[empty.to_numpy()])
    return f"The column {shown(names['score'])} and any sizes must hold plain numbers."
