"""The questions for a table in which no column is known to be the algorithm or the score."""

import re
from collections.abc import Hashable

from sigtest.columns.description import read_so_far, with_examples
from sigtest.columns.grouping import Reading
from sigtest.columns.names import role_of, spelling
from sigtest.columns.questions.repeated_keys import could_label
from sigtest.columns.schema import MissingColumnsError
from sigtest.columns.table import PATH_COLUMNS
from sigtest.errors import Answer, Keyword, Pieces, ResultsError
from sigtest.phrases import listing, shown

_MOST_ANSWERS = 6
_NUMBERED = re.compile(r"(fold|run|seed|rep|repeat|split|resample)?\d+")


def missing_columns(reading: Reading) -> ResultsError:
    table, roles = reading.table, reading.roles
    spellings = set(map(spelling, table.names))
    if {"modela", "modelb"} <= spellings and any(s.startswith("winner") for s in spellings):
        return ResultsError(
            "Each row is a battle between two models, with its winner. sigtest does not rate "
            "battles: it compares scores that each algorithm has on folds, runs, items or "
            "datasets. A Bradley–Terry model suits this table."
        )
    numeric = [at for at in reading.unused if table.holds_numbers(at)]
    unknown = [at for at in numeric if role_of(table.names[at]) in (None, "algorithm")]
    unknown = [at for at in unknown if not spelling(table.names[at]).startswith("unnamed")]
    if "score" not in roles and unknown and (truths := reading.named_for("truth")):
        way_out: Pieces = [" If one is a score already, name it with ", Keyword("score"), "."]
        columns = [table.names[at] for at in unknown]
        return predictions_error(columns, table.names[truths[0]], *way_out * ("algorithm" in roles))

    lacking = [role for role in ("algorithm", "score") if role not in roles]
    evidence = (
        f"The results have no {' or '.join(map(repr, lacking))} column. "
        f"Their columns are {listing(table.names, 12) or 'none'}."
    )
    if not table.from_file and any(name is not None for name in table.frame.index.names):
        evidence += " If labels are in the index, call reset_index()."
    algorithms = _algorithm_answers(reading, unknown)
    if "score" in roles:
        question, answers = "Which column names what is compared?", algorithms
    else:
        scores = [at for at in numeric if at in unknown or role_of(table.names[at]) == "score"]
        question = "Where are the scores?"
        answers = _score_answers(
            reading, scores, may_be_long="algorithm" in roles or bool(algorithms)
        )
    if not answers:
        return MissingColumnsError(evidence)
    return MissingColumnsError.asking(f"{evidence} {question}", answers, read_so_far(table, roles))


def predictions_error(
    columns: list[Hashable], truth: object, *way_out: str | Keyword
) -> ResultsError:
    return ResultsError(
        f"The column {shown(truth)} holds true values, so {listing(columns)} may hold predictions, "
        "whose mean says nothing of how good they are. Give each row its score, such as its "
        "absolute error, or 1 if it is right.",
        *way_out or [f" If these are scores already, drop the column {shown(truth)}."],
    )


def _algorithm_answers(reading: Reading, numeric: list[int]) -> list[Answer]:
    """An answer for each column that could name the algorithms."""
    table, names = reading.table, reading.table.names
    own = [at for at in reading.candidates("algorithm") if table.labels(at).size > 1]
    paths = [at for at in reading.unused if names[at] in PATH_COLUMNS and table.labels(at).size > 1]
    others = [at for at in reading.unused if role_of(names[at]) is None and could_label(table, at)]
    others = [at for at in others if at not in numeric or "score" in reading.roles]
    answers = [
        Answer(with_examples(table, at), {"algorithm": names[at]})
        for at in list(dict.fromkeys(own + paths + others))[:_MOST_ANSWERS]
    ]
    if len(own) > 1:
        together = [names[at] for at in own]
        answers.append(Answer(f"{listing(together)} together", {"algorithm": together}))
    return answers


def _score_answers(reading: Reading, columns: list[int], *, may_be_long: bool) -> list[Answer]:
    """The answer that the table is wide, and one for each column that could hold all the scores."""
    table = reading.table
    names = [table.names[at] for at in columns]
    numbered = sum(bool(_NUMBERED.fullmatch(spelling(name))) for name in names) > 1
    answers = []
    # A tracker's columns, such as metrics.acc, are measures.
    if sum(not spelling(name).startswith("metrics") for name in names) > 1:
        kind = "dataset, fold or run" if numbered or "algorithm" in reading.roles else "algorithm"
        python = "" if table.from_file else "sigtest.from_wide(results)"
        meaning = f"in a column for each {kind}: {listing(names, 8)}"
        answers.append(Answer(meaning, {"wide": True}, python))
    for at in columns[:_MOST_ANSWERS] if may_be_long and not numbered else ():
        answers.append(Answer(f"in {with_examples(table, at, 2)}", {"score": table.names[at]}))
    return answers
