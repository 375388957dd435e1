"""The frame with one column for each role, and one row for each score."""

import re
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sigtest.columns.labels import Labels, encode, examples_of, numbered
from sigtest.columns.measures import is_neutral
from sigtest.columns.names import LABELS, RESERVED, SIZES, Roles, plain, unused_columns
from sigtest.columns.status import unfinished_rows
from sigtest.columns.table import Table
from sigtest.errors import Answer, ResultsError
from sigtest.options import ROLES
from sigtest.phrases import listing
from sigtest.stats.arrays import Bools, Ints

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

    def labels_in(self, columns: Iterable[int]) -> list[Labels]:
        """The labels of some of the table's columns, for each score."""
        return [self.table.labels(at).take(self.origin) for at in columns]

    def take(self, rows: Bools) -> "Long":
        labels = {role: column.take(rows) for role, column in self.labels.items()}
        numbers = {role: values[rows] for role, values in self.numbers.items()}
        return self._replace(labels=labels, numbers=numbers, origin=self.origin[rows])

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
    if "status" in roles:
        numbers["score"] = _without_unfinished(
            numbers["score"], unfinished_rows(table, roles)[origin]
        )
    return Long(table, roles, {r: labels[r] for r in LABELS if r in labels}, numbers, origin)


def _without_unfinished(scores: Any, unfinished: Bools) -> Any:
    """Empty the scores of unfinished runs. Among scores of 0 and 1, "failed" is just the 0."""
    if unfinished.any() and pd.Series(scores).dropna().isin([0, 1, "0", "1"]).all():
        unfinished = unfinished & ~pd.Series(scores).isin([0, "0"]).to_numpy()
    return np.where(unfinished, np.nan, scores)


def with_training_share(long: Long, named: Mapping[str, Any]) -> Long:
    """A test size alone that is a share, as in ``train_test_split``, leaves the rest to train."""
    test, train = long.numbers.get("n_test"), long.numbers.get("n_train")
    if (
        test is not None
        and train is not None
        and ((test < 1) & (train > 1) | (train < 1) & (test > 1)).any()
    ):
        raise ResultsError.asking(
            f"Of {listing(map(long.name_of, SIZES))}, one is a count and the other a share, so "
            "their ratio is unknown. How were the data split?",
            [
                Answer("anew in each run, with sizes such as", {"n_train": 800, "n_test": 200}),
                Answer("once, for all runs", {"n_train": None, "n_test": None}),
            ],
        )
    given = train is not None or "n_train" in named
    if test is None or given or "fold" in long.labels or (test >= 1).any():
        return long
    return long._replace(numbers=long.numbers | {"n_train": 1 - test})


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


def standardised(
    long: Long, named: Mapping[str, Any], passed_over: Collection[int]
) -> pd.DataFrame:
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
    scores = [table.column(at).iloc[:1] for at in roles["score"]]
    if all(column.dtype.kind == "f" for column in scores):
        columns["score"] = pd.Series(columns["score"]).astype(pd.concat(scores).dtype)
    columns |= {role: frame.iloc[:, roles[role][0]] for role in SIZES if role in roles}

    spent = {at[0] for role, at in roles.items() if len(at) == 1 and role != "status"}
    others = [at for at in range(frame.shape[1]) if at not in {*spent, *roles["score"]}]
    # A column that was passed over must not take up its role again under the standard names.
    reserved = {*RESERVED, *columns, *(role for role, name in named.items() if name is None)}
    headings = [
        f"{table.names[at]}_unused"
        if at in passed_over or plain(table.names[at]) in reserved
        else table.names[at]
        for at in others
    ]
    standard = pd.DataFrame({role: columns[role] for role in ROLES if role in columns})
    kept = frame.iloc[:, others].set_axis(pd.Index(headings, tupleize_cols=False), axis=1)
    return pd.concat([standard, kept], axis=1)


def _values(labels: Labels) -> "pd.Series[Any]":
    return pd.Series(labels.of(slice(None))).reindex(labels.codes).reset_index(drop=True)
