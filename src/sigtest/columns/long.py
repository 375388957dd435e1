"""The frame with one column for each role, and one row for each score."""

import re
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.columns.labels import Labels, encode, examples_of, numbered
from sigtest.columns.measures import is_neutral
from sigtest.columns.names import IF_NEEDED, LABELS, SIZES, Roles, plain, unused_columns
from sigtest.columns.table import Table
from sigtest.errors import ResultsError
from sigtest.options import ROLES
from sigtest.phrases import listing
from sigtest.stats.arrays import Ints

_REPEAT = r"(?:repeat|repetition|rep|run|seed|r)[\W_]*(?P<repeat>\d{1,9})"
_FOLD = r"(?:fold|f)[\W_]*(?P<fold>\d{1,9})"
_BOTH = [rf"(?i)\s*{_REPEAT}[\W_]*{_FOLD}\s*", rf"(?i)\s*{_FOLD}[\W_]*{_REPEAT}\s*"]


class Long(NamedTuple):
    """The role columns of a frame, with a row for each score."""

    table: Table
    roles: Roles
    labels: dict[str, Labels]  # by role
    numbers: dict[str, Any]  # the scores and any sizes: doubles, once the schema has passed them
    origin: Ints  # each row's position in the table

    @property
    def score_name(self) -> Hashable:
        [first, *others] = self.roles["score"]
        return "score" if others else self.table.names[first]

    @property
    def unused(self) -> list[int]:
        return unused_columns(self.table.names, self.roles)

    def name_of(self, role: str, row: int = 0) -> Hashable:
        """The column from which a row has its value in this role."""
        if role == "score":
            return self.table.names[self.roles[role][row // len(self.table)]]
        # A role with no column is a repeat read from the folds, or a metric from the scores' names.
        columns = self.roles.get(role) or self.roles["fold" if role == "repeat" else "score"]
        return self.table.names[columns[0]]


def to_long(table: Table, roles: Roles) -> Long:
    """Read the role columns. Several columns of scores are stacked, and become metrics."""
    labels = {role: labels_in(table, at) for role, at in roles.items() if role in LABELS}
    if "fold" in labels and "repeat" not in labels and labels["fold"].distinct.dtype.kind in "OU":
        labels |= _repeats_and_folds(labels["fold"])
    numbers = {role: table.numeric(roles[role][0]) for role in ("score", *SIZES) if role in roles}
    origin, scores = np.arange(len(table)), roles["score"]
    if len(scores) > 1:
        origin = np.tile(origin, len(scores))
        labels = {role: column.take(origin) for role, column in labels.items()}
        numbers = {role: values[origin] for role, values in numbers.items()}
        numbers["score"] = np.concatenate([table.numeric(at) for at in scores])
        names = encode(pd.Series([str(table.names[at]).strip() for at in scores]))
        labels["metric"] = _metrics(
            names._replace(codes=names.codes.repeat(len(table))), labels.get("metric")
        )
    return Long(table, roles, {r: labels[r] for r in LABELS if r in labels}, numbers, origin)


def labels_in(table: Table, columns: Sequence[int]) -> Labels:
    """The labels of one role. Several columns are joined with " / ", leaving out empty settings."""
    if len(columns) == 1:
        return table.labels(columns[0])
    parts = [table.labels(at) for at in columns]
    joined = _renamed(parts, lambda names: names[0] and " / ".join(filter(None, names)))
    named = joined.codes >= 0
    combinations = numbered([part.take(named) for part in parts], int(named.sum()))[1]
    if combinations > joined.size:
        raise ResultsError(
            f"Joined, different values of {listing(table.names[at] for at in columns)} give the "
            "same name. Fill in their empty cells, or take ' / ' out of their labels."
        )
    return joined


def _renamed(columns: list[Labels], name: Callable[[Sequence[str]], str]) -> Labels:
    """A name for each combination of these labels, made from their text."""
    combination, count = numbered(columns, len(columns[0].codes))
    examples = examples_of(combination, count)
    texts = []
    for column in columns:
        # An empty cell turns a column of whole numbers into floats.
        labels = column.of(slice(None)).tolist()
        whole = all(isinstance(label, float) and label.is_integer() for label in labels)
        text = [str(int(label) if whole else label) for label in labels]
        texts.append(np.array([*text, ""], dtype=object)[column.codes[examples]])
    return encode(pd.Series([name(row) for row in zip(*texts, strict=True)])).take(combination)


def _metrics(scores: Labels, metrics: Labels | None) -> Labels:
    """Name each row's metric from its score column and any metric column, as in "rmse (test)"."""

    def name(names: Sequence[str]) -> str:
        score, metric = names
        if not metric or is_neutral(score) or score.casefold() == metric.casefold():
            return metric
        return f"{score} ({metric})"

    return scores if metrics is None else _renamed([scores, metrics], name)


def _repeats_and_folds(folds: Labels) -> dict[str, Labels]:
    """Split labels such as ``Repeat1_Fold2`` or ``Fold02.Rep1``, if every label is like that."""
    if not folds.size:
        return {}
    for pattern in _BOTH:
        matches = [re.fullmatch(pattern, str(label)) for label in folds.of(slice(None))]
        if all(matches):
            numbers = pd.DataFrame([match.groupdict() for match in matches if match]).astype(int)
            split = {role: encode(numbers[role]) for role in ("repeat", "fold")}
            return {
                role: column._replace(codes=np.append(column.codes, np.int32(-1))[folds.codes])
                for role, column in split.items()
            }
    return {}


def standardised(long: Long, named: Mapping[str, Any]) -> pd.DataFrame:
    """The roles under their standard names, then the other columns, on a fresh index."""
    table, roles, labels = long.table, long.roles, dict(long.labels)
    frame = table.frame.iloc[long.origin].reset_index(drop=True)
    score = str(long.score_name).strip()
    if plain(score) != "score" and not (is_neutral(score) and "metric" in roles):
        names = encode(pd.Series([score])).take(np.zeros_like(long.origin))
        labels["metric"] = _metrics(names, labels.get("metric"))

    columns: dict[str, Any] = dict(long.numbers)
    for role, column in labels.items():
        # A column whose labels were neither derived, merged nor blank is kept as it is.
        given = [at for at in roles.get(role, ()) if table.labels(at).distinct is column.distinct]
        intact = given and column.size == len(column.distinct)
        columns[role] = frame.iloc[:, given[0]] if intact else _values(column)
    # Scores that are floats keep their type, which tells how precise they are.
    scores = [table.column(at) for at in roles["score"]]
    if all(column.dtype.kind == "f" for column in scores):
        columns["score"] = pd.concat(scores, ignore_index=True)
    columns |= {role: frame.iloc[:, roles[role][0]] for role in SIZES if role in roles}

    spent = {at[0] for at in roles.values() if len(at) == 1} | set(roles["score"])
    others = frame.iloc[:, [at for at in range(frame.shape[1]) if at not in spent]]
    # A column that was passed over must not take up its role again under the standard names.
    reserved = {role for role in ROLES if role not in IF_NEEDED} | columns.keys() | named.keys()
    kept = [f"{name}_unused" if plain(name) in reserved else name for name in others.columns]
    standard = pd.DataFrame({role: columns[role] for role in ROLES if role in columns})
    return pd.concat(
        [standard, others.set_axis(pd.Index(kept, tupleize_cols=False), axis=1)], axis=1
    )


def _values(labels: Labels) -> "pd.Series[Any]":
    return pd.Series(labels.of(slice(None))).reindex(labels.codes).reset_index(drop=True)
