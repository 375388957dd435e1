"""Words that several plots share."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace

import pandas as pd

from sigtest.analysis.findings import Experiment
from sigtest.analysis.method import Method, interval_phrase
from sigtest.display import prose
from sigtest.display.values import enumerated, number
from sigtest.notes import Note
from sigtest.phrases import capitalised, counted
from sigtest.plots.fitting import brief

_TOLD = (Note.TOO_FEW_UNITS, Note.FAILURES_COUNTED, Note.UNCORRECTED, Note.DEPENDENT_ITEMS)


def method_of(rows: pd.DataFrame) -> Method:
    """That of most rows. Pairs that share few datasets may have had another test."""
    return _methods(rows)[0][0]


def stated(rows: pd.DataFrame, *, intervals: bool = False) -> str:
    """The method, and the exceptions and notes without which a verdict would puzzle or mislead."""
    (usual, _), *others = _methods(rows)
    usual = replace(usual, median=usual.median and intervals)
    tests, notes = Counter[str](), Counter[object]()
    for method, count in others:
        if method.procedure != usual.procedure:
            tests[method.procedure.title] += count
    if len(rows) == 1:
        return " ".join(f"{opening(str(said))}." for said in [usual, *rows["note"].iloc[0]])
    for kinds, count in Counter(rows["note"]).items():
        notes.update(dict.fromkeys((note for note in kinds if note in _TOLD), count))
    return " ".join(
        [
            f"{usual!s}.",
            *(f"{counted(count, 'pair')} had the {test}." for test, count in tests.items()),
            *(f"For {counted(n, 'pair')}: {note!s}." for note, n in notes.items()),
        ]
    )


def _methods(rows: pd.DataFrame) -> list[tuple[Method, int]]:
    tested = rows[rows["significance"].notna()] if "significance" in rows else rows
    return Counter((tested if len(tested) else rows)["method"]).most_common()


def of_board(rows: pd.DataFrame, each: str) -> list[str]:
    """The intervals, preparation and commonest notes of a leaderboard or profile."""
    method = rows["method"].iloc[0]
    sentences = [f"Each {each} {interval_phrase(method)}."]
    if prepared := prose.preparation(method):
        sentences.append(f"{prepared}.")
    about = defaultdict[object, dict[Hashable, None]](dict)
    for algorithm, notes in zip(rows["algorithm"], rows.get("note", ()), strict=False):
        for note in notes:
            about[note][algorithm] = None
    about.pop(Note.BASELINE, None)
    for note, algorithms in sorted(about.items(), key=lambda item: -len(item[1]))[:3]:
        everyone = len(algorithms) == len(set(rows["algorithm"]))
        said = opening(str(note)) if everyone else f"{few(algorithms)}: {note!s}"
        sentences.append(f"{said}.")
    return sentences


def opening(text: str) -> str:
    """With a capital, unless it opens with a column's name, such as p_adjusted."""
    return text if "_" in text.split()[0] else capitalised(text)


def few(names: Iterable[object]) -> str:
    return enumerated(brief(names, 24), 3)


def measure(experiment: Experiment) -> str:
    return prose.measure_name(_briefly(experiment))


def directed_measure(experiment: Experiment) -> str:
    return prose.measure(_briefly(experiment))


def _briefly(experiment: Experiment) -> Experiment:
    return replace(experiment, measure=brief([experiment.measure])[0])


def only_the_best(shown: int, total: int) -> list[str]:
    return [f"Only the best {shown:,} of {total:,} fit."] if shown < total else []


def left_out(names: list[str]) -> list[str]:
    return [f"No scores: {few(names)}."] if names else []


def figure(value: float, decimals: int | None, *, signed: bool = False) -> str:
    """A number with a true minus sign."""
    return number(value, decimals, signed=signed).text.replace("-", "−")
