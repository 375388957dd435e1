"""Words that several plots share."""

from collections import Counter
from collections.abc import Iterable

import pandas as pd

from sigtest.analysis.records import Method, Part
from sigtest.data.design import Design
from sigtest.phrases import counted
from sigtest.present.plots.fitting import brief
from sigtest.present.values import enumerated, number
from sigtest.present.wording import direction_phrase, sentence


def method_of(rows: pd.DataFrame) -> Method:
    """That of most rows. Pairs that share few datasets may have had another test."""
    return _methods(rows)[0][0]


def stated(rows: pd.DataFrame) -> str:
    (usual, _), *others = _methods(rows)
    tests = Counter[str]()
    for method, count in others:
        if method.test != usual.test:
            tests[method.test.title] += count
    exceptions = [f"{counted(count, 'pair')} had the {test}." for test, count in tests.items()]
    return " ".join([f"{sentence(usual)}.", *exceptions])


def _methods(rows: pd.DataFrame) -> list[tuple[Method, int]]:
    tested = rows[rows["significance"].notna()] if "significance" in rows else rows
    return Counter((tested if len(tested) else rows)["method"]).most_common()


def noted(notes: Iterable[object]) -> list[str]:
    """A row's notes as sentences."""
    texts = map(sentence, notes)
    return [f"{text[0].upper()}{text[1:]}." for text in texts]


def measure(part: Part, *, relative: bool = False) -> str:
    """What the plotted scores are, once prepared."""
    [name] = brief([part.measure])
    if relative or part.preparation.normalized == "relative":
        return f"relative {name}"
    return f"normalized {name}" if part.preparation.normalized else name


def directed_measure(part: Part, *, relative: bool = False) -> str:
    return f"{measure(part, relative=relative)} ({direction_phrase(part.higher_better)})"


def unit(part: Part) -> str:
    """What wins, ties and losses count."""
    return "dataset" if part.design in (Design.DATASETS, Design.SUITE) else part.replicate


def only_the_best(shown: int, total: int) -> list[str]:
    return [f"Only the best {shown:,} of {total:,} fit."] if shown < total else []


def left_out(names: list[str]) -> list[str]:
    return [f"No scores: {enumerated(brief(names, 32), 3)}."] if names else []


def figure(value: float, decimals: int | None, *, signed: bool = False) -> str:
    """A number with a true minus sign."""
    return number(value, decimals, signed=signed).text.replace("-", "−")
