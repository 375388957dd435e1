"""Phrases about an experiment and its methods, which reports and captions share."""

from collections.abc import Callable, Collection, Iterable, Sequence

from sigtest.analysis.findings import Experiment
from sigtest.analysis.method import Method, direction_phrase, preparation_clauses
from sigtest.display.values import enumerated, label
from sigtest.phrases import counted


def measure_name(experiment: Experiment) -> str:
    name, normalized = label(experiment.measure).strip(), experiment.preparation.normalized
    if not normalized:
        return name
    return f"{'relative' if normalized == 'relative' else 'normalized'} {name}"


def measure(experiment: Experiment) -> str:
    return f"{measure_name(experiment)} ({direction_phrase(experiment.higher_better)})"


def title(experiment: Experiment) -> str:
    """The labels that tell a part from the others."""
    return ", ".join(f"{label(name)}: {label(value)}" for name, value in experiment.labels.items())


def unit(experiment: Experiment) -> str:
    """The unit over which an algorithm's mean and rank are taken, such as "dataset"."""
    return (
        experiment.design.unit if experiment.datasets == 1 and experiment.design.unit else "dataset"
    )


def tallied(experiment: Experiment) -> str:
    """What wins, ties and losses count."""
    return "pairs of runs" if not experiment.design.paired else f"{unit(experiment)}s"


def extent(experiment: Experiment) -> str:
    """The size of the experiment: '8 datasets', '5 runs each' or '12,032 items in 91 clusters'."""
    held = _between(experiment.units, experiment.design.unit)
    if experiment.items:
        held = counted(experiment.items, "item")
        if experiment.clusters:
            held += f" in {counted(experiment.clusters, 'cluster')}"
        if experiment.runs[1] > 1:
            held += f" ({_between(experiment.runs, 'run')} of each algorithm)"
    if unit(experiment) != "dataset":
        return f"{held} each" if not experiment.design.paired else held
    datasets = counted(experiment.datasets, "dataset")
    if experiment.items:
        return f"{datasets} with a total of {held}"
    return f"{datasets} with {held} each" if experiment.units[1] > 1 else datasets


def _between(ends: tuple[int, int], noun: str) -> str:
    fewest, most = ends
    return counted(most, noun) if fewest == most else f"{fewest:,} to {counted(most, noun)}"


def preparation(of: Experiment | Method, *, with_selection: bool = True) -> str:
    """A sentence on what was done to the scores, or nothing."""
    record = of.preparation
    clauses = preparation_clauses(record if with_selection else record._replace(kept=None))
    return f"Preparation of the scores: {label('; '.join(clauses))}" if clauses else ""


def tests(methods: Iterable[Method]) -> str:
    """Name the tests that were used, as in 'the paired t-test or the Welch t-test'."""
    return " or ".join(dict.fromkeys(f"the {method.procedure.title}" for method in methods))


def sources(methods: Iterable[Method]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(source for method in methods for source in method.procedure.sources))


def ratio(methods: Collection[Method]) -> str:
    """A clause for the test/train ratios, or nothing."""
    ratios = sorted(method.test_train_ratio for method in methods if method.test_train_ratio)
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
            kinds.setdefault(note if isinstance(note, str) else type(note), []).append((row, note))
    sentences = []
    for rows in kinds.values():
        first, note = [subject(row) for row, _ in rows[:3]], rows[0][1]
        if any(other != note for _, other in rows):  # each has its own numbers
            sentences += [f"For {subject(row)}: {own!s}." for row, own in rows[:2]]
            if len(rows) > 2:
                others = counted(len(rows) - 2, f"other {noun}")
                sentences.append(f"Likewise for {others}.")
            continue
        which = enumerated(first)
        if len(rows) > 3:
            which = f"{counted(len(rows), noun)}, such as {first[0]}"
        if len(rows) == len(cells) > 1:
            which = f"every {noun}"
        sentences.append(f"For {which}: {note!s}.")
    return sentences
