"""The questions about unused columns that could change the design, although no key repeats."""

from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np

from sigtest.columns.description import read_so_far, with_examples
from sigtest.columns.grouping import KEYED, Reading
from sigtest.columns.labels import numbered
from sigtest.columns.measures import is_neutral
from sigtest.columns.names import candidacy, role_of, spelling
from sigtest.columns.questions.repeated_keys import could_label, meanings
from sigtest.columns.roles import FEWEST_CLUSTERS
from sigtest.columns.schema import UnsplitError
from sigtest.errors import Answer, ResultsError
from sigtest.phrases import shown


class Doubt(NamedTuple):
    """A question about one column. Naming the column of ``role``, or None, settles it."""

    column: int
    role: str
    question: str
    answers: list[Answer]

    def error(self, reading: Reading) -> ResultsError:
        closing = read_so_far(reading.table, reading.roles)
        return UnsplitError.asking(self.question, self.answers, closing)


def doubts(reading: Reading) -> Iterator[Doubt]:
    for role in ("dataset", "fold", "run", "item"):
        if len(reading.roles.get(role, ())) == 1:
            yield from _rivals(reading, role)
    if "item" in reading.roles:
        yield from _possible_clusters(reading)
        yield from _possible_predictions(reading)


def _rivals(reading: Reading, role: str) -> Iterator[Doubt]:
    """Two columns that could have one role, and that group the rows differently."""
    table, [chosen] = reading.table, reading.roles[role]
    for other in set(reading.candidates(role)) - set(reading.by):
        if role == "dataset" and (
            spelling(table.names[chosen]) == role or _is_longer(reading, other)
        ):
            continue
        if not reading.groups(other, role) and (
            role == "dataset" or not reading.tells_apart(other)
        ):
            continue
        answers = [*_as_unit(reading, role, chosen, other), *_as_unit(reading, role, other, chosen)]
        question = (
            f"Both {with_examples(table, chosen)} and {with_examples(table, other)} could be the "
            f"{role}, and they group the rows differently. Which is it?"
        )
        yield Doubt(other, role, question, answers)


def _is_longer(reading: Reading, at: int) -> bool:
    return candidacy(reading.table.names[at]).longer


def _as_unit(reading: Reading, role: str, unit: int, other: int) -> Iterator[Answer]:
    """The answers in which one of two columns has the role, with what the other then is."""
    name, other_name = reading.table.names[unit], reading.table.names[other]
    second = shown(other_name)
    if reading.with_role(role, unit).tells_apart(other):
        inner = "item" if role == "dataset" else "repeat"
        if inner not in reading.roles:
            meaning = f"{shown(name)}, each with its {inner}s in {second}"
            yield Answer(meaning, {role: name, inner: other_name})
        return
    yield Answer(f"{shown(name)}, and {second} does not matter", {role: name})
    outer = {"fold": "repeat", "item": "cluster"}.get(role)
    if outer and outer not in reading.roles:
        yield Answer(f"{shown(name)}, in {outer}s by {second}", {role: name, outer: other_name})


def _possible_clusters(reading: Reading) -> Iterator[Doubt]:
    """A column of people or sources with few groups, or one that cuts across the clusters."""
    table, chosen = reading.table, reading.roles.get("cluster", ())
    if chosen and spelling(table.names[chosen[0]]).startswith("cluster"):
        return
    for at in set(reading.candidates("cluster")) - set(reading.by):
        if not reading.groups(at, "item"):
            continue
        name = table.names[at]
        answers = [Answer(f"items of one {shown(name)} belong together", {"cluster": name})]
        if not chosen:
            evidence = (
                f"{with_examples(table, at)} puts the items in {table.labels(at).size} groups."
            )
        elif _rivals_the_cluster(reading, at):
            first = table.names[chosen[0]]
            evidence = f"{shown(first)} and {shown(name)} group the items in different ways."
            answers.append(
                Answer(f"items of one {shown(first)} belong together", {"cluster": first})
            )
        else:
            continue
        answers.append(Answer("the items are independent", {"cluster": None}))
        yield Doubt(at, "cluster", f"{evidence} Are the groups clusters?", answers)


def _rivals_the_cluster(reading: Reading, at: int) -> bool:
    """Whether a column's groups cross the clusters, or are few and each hold several of them."""
    scope = ["dataset", "cluster"]
    if reading.groups_per_dataset(at) < FEWEST_CLUSTERS:
        return reading.count(scope, at) == reading.count(scope)
    return reading.count(scope, at) > reading.count(["dataset"], at)


def _possible_predictions(reading: Reading) -> Iterator[Doubt]:
    """Beside true classes, a column called "score" often holds a predicted probability."""
    table, [at, *others] = reading.table, reading.roles["score"]
    name = table.names[at]
    if others or not is_neutral(name) or "metric" in reading.roles:
        return
    for truth in reading.candidates("truth"):
        items = ["dataset", "item"]
        if table.labels(truth).size != 2 or reading.count(items, truth) > reading.count(items):
            continue
        scores = table.numbers(at)
        if not np.isin(scores[~np.isnan(scores)], (0, 1)).all():
            question = (
                f"{shown(name)} stands beside two classes in {with_examples(table, truth)}, so it "
                "may be a prediction, whose mean says nothing of how good it is. If it is, give "
                "each item a score first, such as its squared error. Or is it one already?"
            )
            yield Doubt(
                truth, "score", question, [Answer("it is each item's score", {"score": name})]
            )


def unshared_datasets(reading: Reading) -> Iterator[Doubt]:
    """A column such as ``task`` that gives each algorithm a dataset of its own."""
    table, columns = reading.table, reading.roles.get("dataset", ())
    if len(columns) != 1:
        return
    [chosen] = columns
    others = [at for at in reading.candidates("dataset") if not _is_longer(reading, at)]
    for at in [chosen, *others]:
        if spelling(table.names[at]) == "dataset" or at in reading.by:
            continue
        own = table.labels(at).size > 1 and (
            reading.count([], at) == reading.count(["algorithm"], at)
        )
        if own and reading.count(["algorithm"]) > reading.count([]):
            question = (
                f"No two algorithms have the same {with_examples(table, at)}. If these are "
                "datasets, there is nothing to compare. Are they something else?"
            )
            kept = None if at == chosen else table.names[chosen]
            answer = Answer("they only describe the algorithms", {"dataset": kept})
            yield Doubt(at, "dataset", question, [answer])


def pooled_runs(reading: Reading, asked: list[Hashable]) -> Iterator[Doubt]:
    """Runs that an unused column, such as a setting, divides into equal groups.

    Where each row has its own run label, no key repeats, so nothing else would show that the rows
    come from different experiments. Nor would it where epochs are numbered through as runs.
    """
    table, roles = reading.table, reading.roles
    if "run" not in roles:
        return
    own_labels = table.labels(roles["run"][0]).size == len(table)
    columns = [at for at in reading.unused if own_labels or role_of(table.names[at]) == "stage"]
    if not columns:
        return
    keys = reading.labels(role for role in KEYED if role != "run")
    cells = numbered(keys, len(table))[1]
    for at in columns:
        if role_of(table.names[at]) == "run" or not could_label(table, at):
            continue
        counts = np.bincount(numbered([*keys, table.labels(at)], len(table))[0])
        even = len(counts) == cells * table.labels(at).size and counts.min() == counts.max()
        # With one row for each label, the column may just count the runs.
        if even and counts[0] > 1:
            run = table.names[roles["run"][0]]
            question = (
                f"Each algorithm's rows differ in {shown(run)}, but also in "
                f"{with_examples(table, at)}. What is it?"
            )
            pooled = Answer("nothing: all are runs of one experiment", {"run": run})
            yield Doubt(at, "run", question, [*meanings(reading, at, asked), pooled])
