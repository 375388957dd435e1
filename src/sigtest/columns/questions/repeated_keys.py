"""The question for rows that share their key: what does the column that tells them apart mean?"""

import re
from collections.abc import Hashable
from typing import Any

import numpy as np

from sigtest.columns.description import read_so_far, with_examples
from sigtest.columns.grouping import KEYED, NEARLY_ALL, Reading
from sigtest.columns.labels import Labels, count_repeats, merged, numbered
from sigtest.columns.measures import direction_of
from sigtest.columns.names import KEYS, SIZES, role_of, spelling
from sigtest.columns.schema import MissingColumnsError, UnsplitError, repeated
from sigtest.columns.status import failed_rows
from sigtest.columns.table import Table
from sigtest.errors import Answer, ResultsError
from sigtest.phrases import counted, shown

_MOST_SHOWN = 4  # columns
_DATE = re.compile(r"\d{4}-\d\d(-\d\d.*)?|\d\d?[./]\d\d?[./]\d{4}.*")
MEANINGS = {
    "algorithm": "the algorithms",
    "dataset": "different datasets",
    "repeat": "resamples, or repeats of a cross-validation",
    "fold": "folds of one cross-validation",
    "run": "independent runs, such as seeds",
    "item": "items of one test set",
}


def could_label(table: Table, at: int) -> bool:
    """Whether a column varies, and holds neither a measure nor a name for each row."""
    if not table.holds_labels(at) or (size := table.labels(at).size) < 2:
        return False
    role = role_of(table.names[at])
    if role == "score" and table.holds_numbers(at):
        return False
    if table.holds_fractions(at) and 3 * size > len(table):
        return False
    return size < NEARLY_ALL * len(table) or role in ("run", "stage")


def repeated_keys(reading: Reading, asked: list[Hashable]) -> ResultsError:
    """``asked`` is what ``by=`` has named."""
    table, roles = reading.table, reading.roles
    keys = reading.labels(KEYED)
    if not count_repeats(keys, len(table)):
        return MissingColumnsError(
            "Each algorithm has one score, which cannot be tested: the results have no 'dataset' "
            "or 'fold' column, nor 'run' or 'item'. A test needs each algorithm's score on every "
            "item of the test set, every fold, several runs or several datasets."
        )

    def repeats_despite(columns: list[int]) -> int:
        return count_repeats([*keys, merged(map(table.labels, columns), len(table))], len(table))

    free = reading.unused + [roles[role][0] for role in SIZES if role in roles]
    # ``by`` takes any column, even one that could be no label.
    error = (
        ResultsError if repeats_despite(list(filter(table.holds_labels, free))) else UnsplitError
    )
    differing = [at for at in free if could_label(table, at) and reading.tells_apart(at)]
    left = repeats_despite(differing)
    if 0 < left < len(table) / 4:
        apart = [*keys, merged(map(table.labels, differing), len(table))]
        return error(
            f"{_sharing(reading, apart)} Scores are never averaged in silence: drop the extra "
            "rows, or add a column that tells them apart."
        )
    evidence = _sharing(reading, keys)
    if not differing:
        return _unnumbered_rows(reading, evidence, error)

    # The question is about one column. A stage comes first, as no other reading may pool stages.
    differing.sort(key=lambda at: (not _is_stage(table, at), repeats_despite([at]) > 0))
    at = differing[0]
    answers = meanings(reading, at, asked)
    completed = ~failed_rows(table, roles)
    retried = reading.count(KEYED, rows=completed) == completed.sum()
    if retried or (left and not _is_stage(table, at)):
        name = table.names[at]
        python = "" if table.from_file else f"results.drop(columns={shown(name)})"
        meaning = "nothing: failed runs were retried" if retried else "nothing that matters here"
        answers.append(Answer(meaning, {"ignore": name}, python))
    columns = " and ".join(with_examples(table, at) for at in differing[:_MOST_SHOWN])
    subject = "it" if len(differing) == 1 else shown(table.names[at])
    question = f"What is {subject}?"
    if _is_stage(table, at):
        question = f"Such rows are not independent of one another. {question}"
    return error.asking(
        f"{evidence} They differ in {columns}. {question}", answers, read_so_far(table, roles)
    )


def meanings(reading: Reading, at: int, asked: list[Hashable]) -> list[Answer]:
    """Everything that a column which differs within a key could be, given the roles still free."""
    table, roles, name = reading.table, reading.roles, reading.table.names[at]
    by = [*asked, name] if asked else name
    if _is_stage(table, at):
        return [Answer("stages, to analyse apart", {"by": by}), *_one_stage(reading, at)]
    answers = [Answer("separate experiments, to analyse apart", {"by": by})]
    if reading.count(["dataset"]) == reading.count([]):
        answers.append(Answer(MEANINGS["dataset"], {"dataset": name}))
    algorithm = [*(table.names[column] for column in roles["algorithm"]), name]
    answers.append(Answer("part of what is compared", {"algorithm": algorithm}))

    labels = table.first_labels(at)
    free: dict[str, str] = {}
    if "metric" not in roles and any(direction_of(label) is not None for label in labels):
        free["metric"] = "what the score measures"
    if "fold" in roles:
        if all(str(label)[-1].isdigit() for label in labels):
            free["repeat"] = "repeats of the cross-validation"
    elif "item" in roles:
        free |= {"run": MEANINGS["run"], "repeat": "repeated samples of each item"}
    else:
        free |= {role: MEANINGS[role] for role in ("fold", "run", "item")}
        free |= {"repeat": "repeated evaluations of each run"} if "run" in roles else {}
    if not table.holds_fractions(at):
        answers += [Answer(text, {role: name}) for role, text in free.items() if role not in roles]
    return answers


def _is_stage(table: Table, at: int) -> bool:
    """Whether a column holds epochs, steps, checkpoints or dates."""
    dated = table.column(at).dtype.kind == "M" or _DATE.fullmatch(str(table.first_labels(at)[0]))
    return role_of(table.names[at]) == "stage" or bool(dated)


def _one_stage(reading: Reading, at: int) -> list[Answer]:
    """Filters that keep one stage of each key."""
    table, name, labels = reading.table, reading.table.names[at], reading.table.labels(at)
    rows, _ = repeated(reading.labels(KEYED), len(table))
    counts = np.bincount(labels.codes[rows] + 1, minlength=labels.size + 1)[1:]
    stages = labels.of(np.flatnonzero(counts)).tolist()
    if spelling(name) == "filter":
        # lm-evaluation-harness has other filters for other tasks, whose rows must be kept.
        return [
            leaving_out(table, at, [other for other in stages if other != kept], f"only {kept}")
            for kept in stages[:_MOST_SHOWN]
        ]
    if role_of(name) != "stage" or not stages:
        return []
    last = labels.of(np.flatnonzero(counts == counts.max())).tolist()[-1]
    python = "" if table.from_file else f"results[results[{shown(name)}] == {shown(last)}]"
    return [
        Answer(
            f"stages, of which one counts, such as {last}", {"where": [f"{name}={last}"]}, python
        )
    ]


def leaving_out(table: Table, at: int, labels: list[Any], meaning: str) -> Answer:
    """The filter that drops the rows with these labels."""
    name = table.names[at]
    python = "" if table.from_file else f"results[~results[{shown(name)}].isin({labels!r})]"
    return Answer(meaning, {"where": [f"{name}!={label}" for label in labels]}, python)


def _unnumbered_rows(reading: Reading, evidence: str, error: type[ResultsError]) -> ResultsError:
    """The question for rows that no column tells apart."""
    table, roles = reading.table, reading.roles
    scored = ~failed_rows(table, roles)
    copies = reading.count(KEYED, *roles["score"], rows=scored) == reading.count(KEYED, rows=scored)
    free = ["run"] if roles.keys() & {"fold", "item"} else ["fold", "run"]
    answers = [
        Answer(MEANINGS[role] + (", in the same order" if role == "fold" else ""), {"rows": role})
        for role in free
        if role not in roles
    ]
    if copies or not answers:
        return error(f"{evidence} Scores are never averaged in silence: drop the extra rows.")
    question = f"{evidence} No column tells them apart. What are they?"
    return error.asking(question, answers, read_so_far(table, roles))


def _sharing(reading: Reading, keys: list[Labels]) -> str:
    """Say which rows share their key."""
    table, roles = reading.table, reading.roles
    columns = list(dict.fromkeys([*(at for r in KEYED for at in roles.get(r, ())), *reading.by]))
    names = [str(table.names[at]).strip() for at in columns]
    rows, first = repeated(keys, len(table))
    counts = np.bincount(numbered(keys, len(table))[0])
    if counts.min() == counts.max():
        algorithm, others = names[: len(roles["algorithm"])], names[len(roles["algorithm"]) :]
        each = f" for each {' and '.join(others)}" if others else ""
        lacking = " The results have no 'dataset' or 'fold' column, nor 'run' or 'item'."
        opening = f"Each {' and '.join(algorithm)} has {counts[0]:,} rows{each}."
        return opening + (lacking if roles.keys().isdisjoint(KEYS) else "")
    example = ", ".join(
        f"{name}={shown(table.column(at).iloc[first[0]])}"
        for name, at in zip(names, columns, strict=True)
    )
    return (
        f"{counted(len(rows), 'row')} share their key with another row, such as {example} "
        f"({table.where(first)})."
    )
