"""Phrases that the summary, the method and the tables share."""

from collections.abc import Callable, Collection, Iterable, Sequence
from enum import Enum

from sigtest.analysis.records import Method, Part
from sigtest.data.design import Design, Preparation
from sigtest.display.values import enumerated, label
from sigtest.phrases import counted
from sigtest.report.comparisons import Comparisons
from sigtest.report.wording import direction_phrase, preparation_clauses, sentence


def measure_name(part: Part) -> str:
    name, normalized = label(part.measure).strip(), part.preparation.normalized
    if not normalized:
        return name
    return f"{'relative' if normalized == 'relative' else 'normalized'} {name}"


def measure(part: Part) -> str:
    return f"{measure_name(part)} ({direction_phrase(part.higher_better)})"


def title(part: Part) -> str:
    """The labels that tell a part from the others."""
    return ", ".join(f"{label(name)}: {label(value)}" for name, value in part.labels.items())


def percent(share: float) -> str:
    return f"{100 * share:.6g}%"


def unit(part: Part) -> str:
    """What an algorithm's mean and rank are taken over."""
    return part.replicate if part.datasets == 1 and part.replicate else "dataset"


def tallied(part: Part) -> str:
    """What wins, ties and losses count."""
    return "pairs of runs" if part.design is Design.RUNS else f"{unit(part)}s"


def extent(part: Part) -> str:
    """Such as '8 datasets', '5 runs each' or '12,032 items in 91 clusters'."""
    held = _between(part.replicates, part.replicate)
    if part.items:
        held = counted(part.items, "item")
        if part.clusters:
            held += f" in {counted(part.clusters, 'cluster')}"
        if part.runs[1] > 1:
            held += f" ({_between(part.runs, 'run')} of each algorithm)"
    if unit(part) != "dataset":
        return f"{held} each" if part.design is Design.RUNS else held
    datasets = counted(part.datasets, "dataset")
    if part.items:
        return f"{datasets} with a total of {held}"
    return f"{datasets} with {held} each" if part.replicates[1] > 1 else datasets


def _between(ends: tuple[int, int], noun: str) -> str:
    fewest, most = ends
    return counted(most, noun) if fewest == most else f"{fewest:,} to {counted(most, noun)}"


def preparation(record: Preparation) -> str:
    clauses = preparation_clauses(record)
    return f"Preparation of the scores: {label('; '.join(clauses))}" if clauses else ""


def tests(methods: Iterable[Method]) -> str:
    """Such as 'the paired t-test or the Welch t-test'."""
    return " or ".join(dict.fromkeys(f"the {method.test.title}" for method in methods))


def sources(methods: Iterable[Method]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(source for method in methods for source in method.test.sources))


def ratio(methods: Collection[Method]) -> str:
    """A clause for the test/train ratios, or nothing."""
    ratios = sorted(method.ratio for method in methods if method.ratio)
    ends = dict.fromkeys(f"{value:.4g}" for value in ratios[:1] + ratios[-1:])
    return f" with a test/train ratio of {' to '.join(ends)}" if ends else ""


def adjusted(method: Method) -> str:
    """A clause for the correction, or nothing where there is one comparison."""
    return f" with {adjustment(method)}" if method.family_size > 1 else ""


def adjustment(method: Method) -> str:
    if method.correction is None:
        return "its own adjustment"
    named = f"{method.correction.title} correction"
    return f"the {named}" if method.correction.sources else named


def notes(
    cells: Sequence[tuple[object, ...]], subject: Callable[[int], str], noun: str
) -> list[str]:
    """A sentence for each kind of note in a column, which names the first rows that have it."""
    kinds: dict[object, list[tuple[int, object]]] = {}
    for row, notes in enumerate(cells):
        for note in notes:
            kinds.setdefault(note if isinstance(note, Enum) else type(note), []).append((row, note))
    sentences = []
    for rows in kinds.values():
        first, note = [subject(row) for row, _ in rows[:3]], rows[0][1]
        if any(other != note for _, other in rows):  # each has its own numbers
            sentences += [f"For {subject(row)}: {sentence(own)}." for row, own in rows[:2]]
            if len(rows) > 2:
                others = counted(len(rows) - 2, f"other {noun}")
                sentences.append(f"Likewise for {others}.")
            continue
        which = enumerated(first)
        if len(rows) > 3:
            which = f"{counted(len(rows), noun)}, such as {first[0]}"
        if len(rows) == len(cells) > 1:
            which = f"every {noun}"
        sentences.append(f"For {which}: {sentence(note)}.")
    return sentences


def pair_notes(pairs: Comparisons, names: Sequence[str]) -> list[str]:
    def subject(row: int) -> str:
        return f"{names[pairs.x[row]]} vs {names[pairs.y[row]]}"

    return notes(pairs.columns["note"].tolist(), subject, "pair")
