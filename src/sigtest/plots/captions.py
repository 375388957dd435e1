"""The sentences and phrases that several plots put in their captions and axis labels."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace

import pandas as pd

from sigtest.analysis.findings import Experiment
from sigtest.analysis.method import Method, interval_phrase
from sigtest.display import prose
from sigtest.display.values import enumerated
from sigtest.notes import Note
from sigtest.phrases import capitalised, counted
from sigtest.plots.wrapping import abbreviate

# Without these notes a verdict would puzzle or mislead, so a plot of many pairs reports them.
_ESSENTIAL_NOTES = (
    Note.TOO_FEW_UNITS,
    Note.FAILURES_COUNTED,
    Note.SHARED_RUNS,
    Note.RESTS_ON_RESCALING,
    Note.UNCORRECTED,
    Note.DEPENDENT_ITEMS,
)


def usual_method(pairs: pd.DataFrame) -> Method:
    """Return the method of most pairs. Those that share few datasets may have had another test."""
    return _method_counts(pairs)[0][0]


def describe_tests(pairs: pd.DataFrame, *, shows_intervals: bool = False) -> str:
    """Describe the usual method, the pairs that had another test, and the pairs' notes."""
    (usual, _), *others = _method_counts(pairs)
    usual = replace(usual, median=usual.median and shows_intervals)
    if len(pairs) == 1:
        statements = [usual, *pairs["note"].iloc[0]]
        return " ".join(f"{sentence_case(str(statement))}." for statement in statements)

    other_tests = Counter[str]()
    for method, count in others:
        if method.procedure != usual.procedure:
            other_tests[method.procedure.title] += count
    note_counts = Counter[object]()
    for notes, count in Counter(pairs["note"]).items():
        note_counts.update({note: count for note in notes if note in _ESSENTIAL_NOTES})
    return " ".join(
        [
            f"{usual!s}.",
            *(f"{counted(count, 'pair')} had the {test}." for test, count in other_tests.items()),
            *(f"For {counted(count, 'pair')}: {note!s}." for note, count in note_counts.items()),
        ]
    )


def _method_counts(pairs: pd.DataFrame) -> list[tuple[Method, int]]:
    """Count the methods, commonest first. Untested pairs count only if no pair was tested."""
    tested = pairs[pairs["significance"].notna()] if "significance" in pairs else pairs
    return Counter((tested if len(tested) else pairs)["method"]).most_common()


def describe_intervals(rows: pd.DataFrame, opening: str) -> list[str]:
    """Describe the intervals, preparation and three commonest notes of a leaderboard or profile.

    ``opening`` begins the first sentence, as "Each line is a" does.
    """
    method = rows["method"].iloc[0]
    sentences = [f"{opening} {interval_phrase(method)}."]
    if preparation := prose.preparation(method):
        sentences.append(f"{preparation}.")

    algorithms_by_note = defaultdict[object, dict[Hashable, None]](dict)  # each an ordered set
    for algorithm, notes in zip(rows["algorithm"], rows.get("note", ()), strict=False):
        for note in notes:
            algorithms_by_note[note][algorithm] = None
    algorithms_by_note.pop(Note.BASELINE, None)
    commonest = sorted(algorithms_by_note.items(), key=lambda item: -len(item[1]))
    for note, algorithms in commonest[:3]:
        if len(algorithms) == len(set(rows["algorithm"])):
            sentences.append(f"{sentence_case(str(note))}.")
        else:
            sentences.append(f"{short_list(algorithms)}: {note!s}.")
    return sentences


def sentence_case(text: str) -> str:
    """Capitalise the text, unless it begins with a column's name, such as p_adjusted."""
    return text if "_" in text.split()[0] else capitalised(text)


def short_list(names: Iterable[object]) -> str:
    """List up to three names, or else two and the number of the others."""
    return enumerated(abbreviate(names, 24), 3)


def measure_name(experiment: Experiment) -> str:
    """Name what the scores measure, as in "accuracy"."""
    return prose.measure_name(_with_short_measure(experiment))


def measure_with_direction(experiment: Experiment) -> str:
    """Name the measure and its direction, as in "accuracy (higher is better)"."""
    return prose.measure(_with_short_measure(experiment))


def _with_short_measure(experiment: Experiment) -> Experiment:
    return replace(experiment, measure=abbreviate([experiment.measure])[0])


def only_the_best(shown: int, total: int) -> list[str]:
    """Return the notice that some algorithms did not fit, or nothing if all did."""
    return [f"Only the best {shown:,} of {total:,} fit."] if shown < total else []
