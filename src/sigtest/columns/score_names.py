"""The name that says what the scores measure, and what the rest of the frame says of it."""

from collections.abc import Hashable, Iterator, Mapping
from string import digits
from typing import Any

import numpy as np
import pandas as pd

from sigtest.columns.description import with_examples
from sigtest.columns.directions import UNSTATED, hints_at_a_loss
from sigtest.columns.long import Long
from sigtest.columns.measures import ContradictedName, direction_of, is_neutral, measure_of
from sigtest.columns.names import candidacy, find_column, plain, role_of, words_of
from sigtest.columns.rows import Rows
from sigtest.columns.table import Table
from sigtest.errors import Answer, ResultsError
from sigtest.phrases import shown
from sigtest.stats.arrays import Bools, Floats

_PRINTED = 1e-4  # a copy may have been rounded

# Columns whose labels, such as "hinge", say how a model was trained; and those that often do.
_SETTINGS = {"param", "params", "config", "penalty", "regularizer", "regularization", "norm"}
_SETTINGS |= {"distance", "tuning", "tuned", "stopping", "selection"}
# The first words of columns, such as leaderboard_metric, that name the measure being reported.
_REPORTED = {"eval", "evaluation", "test", "leaderboard", "benchmark", "task", "primary", "main"}
_OBJECTIVES = {"loss", "criterion", "objective"}
_ORDINARY = {"l1", "l2", "huber", "hinge", "sql", "memory", "ce", "nd"}  # name other things too


def deciding_names(
    long: Long, parts: "Mapping[Hashable, pd.Index[Any]]", count: int
) -> list[Hashable]:
    """For each part, the name from which its direction is read.

    It is the first that is not neutral among the score's column, the metric and the ``by`` labels.
    """
    names = [long.score_name] * count
    if not is_neutral(long.score_name):
        return names
    if "metric" in parts:
        names = parts["metric"].tolist()
    for column, labels in parts.items():
        if (
            column != "metric"
            and any(map(is_neutral, set(names)))
            and _names_the_score(long, column, labels)
        ):
            evidence = _ambiguity_of_labels(column, labels)
            names = [
                (ContradictedName(name, evidence) if evidence else label)
                if is_neutral(name)
                else name
                for name, label in zip(names, labels.tolist(), strict=True)
            ]
    if long.unused and any(map(is_neutral, set(names))) and (evidence := _sign_of_a_loss(long)):
        return [ContradictedName(name, evidence) if is_neutral(name) else name for name in names]
    return names


def _ambiguity_of_labels(column: Hashable, labels: "pd.Index[Any]") -> str:
    """Say so if labels that name losses, such as "hinge", could as well be settings or topics."""
    distinct = labels.unique().tolist()
    losses = [label for label in distinct if direction_of(label) is False]
    objectives = not _OBJECTIVES.isdisjoint(words_of(column))
    ordinary = all(plain(label) in _ORDINARY for label in distinct)
    if not losses or role_of(column) == "metric" or not (objectives or ordinary):
        return ""
    return f"{shown(losses[0])} in the column {shown(column)} may or may not name what was measured"


def _sign_of_a_loss(long: Long) -> str:
    """Say what in the unused columns suggests that the scores are losses, if anything does."""
    table, scores = long.table, long.numbers["score"]
    if UNSTATED in table.names and not table.holds_labels(table.names.index(UNSTATED)):
        return (
            "The wide table named no measure, and its datasets differ in scale as errors often do"
        )
    for at in unused_metrics(long):
        if losses := [label for label, higher in _directions(long, at).items() if higher is False]:
            return f"The unused column {shown(table.names[at])} says {shown(losses[0])}"
    for at in long.unused:
        if hints_at_a_loss(table, at):
            return f"The unused column {with_examples(table, at)} says that something is minimised"
        loss = direction_of(table.names[at]) is False and table.holds_numbers(at)
        if loss and (scores > 0).any() and _copies(long, at)[~np.isnan(scores)].all():
            return f"The scores copy the column {shown(table.names[at])}"
    return ""


def _names_the_score(long: Long, column: Hashable, labels: "pd.Index[Any]") -> bool:
    """Whether the labels of a ``by`` column say what was measured."""
    if role_of(column) == "metric":
        return True
    if _SETTINGS.intersection(words_of(column)):
        return False
    distinct = labels.unique().tolist()
    known = [label for label in distinct if direction_of(label) is not None]
    # One dataset may well be called MAP, one topic SQL, and the second of a series R2.
    series = len({plain(label).rstrip(digits) for label in distinct}) == 1
    by_chance = series or role_of(column) == "dataset" or _ORDINARY.issuperset(map(plain, known))
    if not known or (by_chance and len(known) < len(distinct)):
        return False
    # A measure that has a column of its own, with other values, is not the score. The labels then
    # mean something else, such as what each run was tuned for.
    scored = ~np.isnan(long.numbers["score"])
    own = [at for label in known if (at := find_column(long.table.names, label)) is not None]
    shares = [_copies(long, at)[scored].mean() for at in own if long.table.holds_numbers(at)]
    return all(share > 0.5 / len(distinct) for share in shares)


def names_measures(table: Table, at: int, follows_algorithm: bool) -> bool:
    """Whether a column that is named like a metric says what was measured, and is no setting."""
    if _SETTINGS.intersection(words_of(table.names[at])) or table.holds_numbers(at):
        return False
    labels, words = table.first_labels(at), words_of(table.names[at])
    # One loss in a column such as xgb_eval_metric may only be how the models were trained.
    about_the_score = not candidacy(table.names[at]).longer or words[0] in _REPORTED
    if follows_algorithm and not about_the_score:
        return False
    known = [label for label in labels if direction_of(label) is not None]
    return not _ORDINARY.issuperset(map(plain, known)) or (
        len(labels) > 1 and not follows_algorithm
    )


def unused_metrics(long: Long) -> Iterator[int]:
    """The unused columns that are named like a metric, unless a metric in use names the measure."""
    metrics = long.labels.get("metric")
    if metrics is None or all(map(is_neutral, metrics.of(slice(None)))):
        for at in long.unused:
            name = plain(long.table.names[at]).removesuffix("_unused")
            if role_of(name) == "metric" and long.table.holds_labels(at):
                yield at


def _directions(long: Long, at: int) -> dict[Hashable, bool | None]:
    """Which way the scores under each label of a column point. A negated loss is a gain."""
    labels = long.table.labels(at)
    highest = pd.Series(long.numbers["score"]).groupby(labels.codes[long.origin]).max()
    directions: dict[Hashable, bool | None] = {}
    for code, label in enumerate(labels.of(slice(None))):
        setting = candidacy(long.table.names[at]).longer and plain(label) in _ORDINARY
        measure = None if setting else measure_of(str(label))
        directions[label] = measure and measure.points_up(bool(highest.get(code, 0) < 0))
    return directions


def _copies(long: Long, at: int) -> Bools:
    """The rows on which the score equals the value in this column."""
    scores: Floats = long.numbers["score"]
    return np.isclose(scores, long.table.numbers(at)[long.origin], rtol=_PRINTED, atol=0)


def refuse_pooled_directions(long: Long, rows: Rows) -> None:
    """Refuse a part whose scores are gains on some rows and losses on others."""
    if len(long.roles["score"]) > 1 or direction_of(long.score_name) is not None:
        return
    for at in unused_metrics(long) if is_neutral(long.score_name) else ():
        labels, directions = long.table.labels(at), _directions(long, at)
        gains, losses = (
            {
                label: labels.codes[long.origin] == code
                for code, (label, higher) in enumerate(directions.items())
                if higher is side
            }
            for side in (True, False)
        )
        if pooled := _pooled(long, rows, gains, losses):
            name = long.table.names[at]
            raise ResultsError.asking(
                f"The column {shown(name)} says that the scores mix {pooled}. How should the "
                "metrics be analysed?",
                [
                    Answer("apart", {"metric": name}),
                    Answer("together, each turned by its own direction", {"across_metrics": True}),
                ],
            )
    _refuse_mixed_copies(long, rows)


def _refuse_mixed_copies(long: Long, rows: Rows) -> None:
    table = long.table
    sides = {at: direction_of(table.names[at]) for at in long.unused}
    if not {True, False} <= set(sides.values()):
        return
    gains, losses = (
        {
            table.names[at]: _copies(long, at)
            for at, higher in sides.items()
            if higher is side and table.holds_numbers(at)
        }
        for side in (True, False)
    )
    copied = np.any(
        [np.zeros(len(long.origin), dtype=bool), *gains.values(), *losses.values()], axis=0
    )
    # A few equal values, such as zeros, are chance.
    mostly = copied.sum() > np.count_nonzero(~np.isnan(long.numbers["score"])) / 2
    if mostly and (pooled := _pooled(long, rows, gains, losses)):
        names = [name for name, copy in (gains | losses).items() if copy.any()]
        raise ResultsError.asking(
            f"The column {shown(long.score_name)} copies other columns, and so mixes {pooled}. "
            "Which columns hold the scores?",
            [
                Answer("each measure's own, to analyse apart", {"score": names}),
                Answer("the same, to analyse together", {"score": names, "across_metrics": True}),
            ],
        )


def _pooled(
    long: Long, rows: Rows, gains: Mapping[Hashable, Bools], losses: Mapping[Hashable, Bools]
) -> str:
    """Name a gain and a loss that occur in one part, if any do. Each marks rows of ``long``."""
    if not gains or not losses:
        return ""
    positions = long.origin.searchsorted(rows.origin)
    gain, loss = (
        np.any(list(side.values()), axis=0)[positions] & ~np.isnan(rows.scores)
        for side in (gains, losses)
    )
    part, _ = rows.numbered()
    sides = gain & ~loss, loss & ~gain
    if not len(mixed := np.intersect1d(*(part[side] for side in sides))):
        return ""
    first, second = (positions[(side & (part == mixed[0])).argmax()] for side in sides)
    higher = next(name for name, marks in gains.items() if marks[first])
    lower = next(name for name, marks in losses.items() if marks[second])
    return f"{shown(higher)}, where higher is better, with {shown(lower)}, where lower is"
