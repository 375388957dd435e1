"""Which way a measure points, read from its name.

A name is known only if every word of it is: one more, as in ``accuracy_drop``, could reverse it.
"""

import re
import unicodedata
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from sigtest.columns.known_measures import (
    AMBIGUOUS,
    MEASURES,
    NEUTRAL,
    QUALIFIERS,
    SETTINGS,
    Measure,
)
from sigtest.errors import Answer, ResultsError
from sigtest.phrases import shown
from sigtest.stats.arrays import Floats

_HIGHER_BY_CONVENTION = ("score", "test_score", "mean_test_score")
_NEGATIONS = ("neg", "negative", "negated", "minus")
_CONDITIONS = ("@", "at", "to")  # what follows says where the measure was taken: TPR at 1% FPR
_WORDS = frozenset({*MEASURES, *AMBIGUOUS, *NEUTRAL, *QUALIFIERS, *SETTINGS, *_NEGATIONS})
_PER = ("class", "label", "pixel", "sample", "token", "word")
_LOGARITHMS = frozenset({"log", "ln", "db"})
_COUNTS = frozenset({"n", "num", "number", "total", "sum"})
_LONGEST = 6  # the most fragments, such as "roc" and "auc", in one known name

_FRAGMENT = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\s_.,:;/%+()\[\]-]")
_GLUED = re.compile(r"(train|test|valid|val|eval|mean|avg|min|max|macro|micro|neg)(.+)")
_REMARK = re.compile(r"(.+?)\s*[(\[](.*)[)\]]")
_STATED = re.compile(r"(↑|higher[ _]is[ _]better)|↓|lower[ _]is[ _]better", re.IGNORECASE)
_COMPLEMENT = re.compile(r"(?:1|100|one)(?:\s*-\s*|[ _]minus[ _])(.+)", re.IGNORECASE)
# A count for each stretch of time, as in "samples per 10 seconds", is not itself a time.
_RATE = re.compile(r"(?i)(per|/|every)[ _]*(\d+[ _]*)(seconds|secs?)\b|s[ _]*/[ _]*seconds\b")
_SPEED = re.compile(
    r"(?i)(samples|tokens|images|frames|steps|queries|items)[ _]*(per|/)[ _\d]*[a-z]+"
)
_REVERSING = re.compile(
    r"neg|minus|inv|recip|flip|revers|drop|decr|reduc|gap|diff|delta|change|gain|improv|ratio|rank"
    r"|std|\bs[de]m?\b|varia|lower|higher|smaller|larger|\b1\s*[-/]|[Δ±]",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ContradictedName:
    """A score's name, where something else in the frame speaks against its usual direction."""

    name: Hashable
    evidence: str

    def __str__(self) -> str:
        return str(self.name)


def direction_of(name: Hashable) -> bool | None:
    """True for a known gain, False for a known loss, None for any other name."""
    measure = measure_of(str(name))
    return None if measure is None else measure.higher


def is_bounded(name: Hashable) -> bool:
    """Whether the measure has the same range on every dataset, as accuracy has."""
    measure = measure_of(str(name))
    return measure is not None and measure.bounded


def has_one_scale(name: Hashable) -> bool:
    """Whether the measure has a fixed top on every dataset, as accuracy and R² have."""
    measure = measure_of(str(name))
    return measure is not None and (measure.bounded or measure.limits[1] == 1)


def limits_of(name: Hashable, scores: Floats) -> tuple[float, float]:
    """The range of a measure: as it is, in per cent, or negated, whichever holds these scores."""
    measure = measure_of(str(name))
    if measure is None:
        return -np.inf, np.inf
    # A count, such as that of correct answers, has no top.
    words = set(_words(str(name)))
    factors = (100, -100) if "%" in str(name) or words & {"percent", "pct"} else (1, 100, -1, -100)
    lowest, highest = np.fmin.reduce(scores), np.fmax.reduce(scores)
    for factor in () if words & _COUNTS else factors:
        low, high = sorted(factor * limit + 0.0 for limit in measure.limits)
        if low <= lowest and highest <= high:
            return low, high
    return -np.inf, np.inf


@lru_cache(maxsize=4096, typed=True)
def is_neutral(name: Hashable) -> bool:
    """Whether the name, like ``score`` or ``value``, leaves it to the metric what was measured."""
    words = list(_words(str(name)))
    return bool(words) and all(w in NEUTRAL or w in SETTINGS or w.isdigit() for w in words)


def is_secondary(name: Hashable) -> bool:
    """Whether a score stands beside the quality of a run: a time, a size or a training score."""
    measure = measure_of(str(name))
    return bool(measure and measure.secondary) or bool({"train", "training"} & {*_words(str(name))})


def is_auc(name: Hashable) -> bool:
    """Whether the name is that of an area under the ROC curve."""
    return direction_of(name) is True and bool(
        {"auc", "auroc", "roc", "rocauc"} & {*_words(str(name))}
    )


def higher_is_better(name: Hashable, negative: bool, several: bool = False) -> bool:
    """Whether higher scores are better. ``negative`` says that none is above 0 and some below.

    ``several`` says that there are other metrics, so that an answer must name this one.
    """
    if isinstance(name, ContradictedName):
        cause = f"{name.evidence}, so lower {shown(name.name)} may be better."
        raise direction_question(name.name, cause, several)
    measure = measure_of(str(name))
    if measure is None:
        head = "_".join(_words(str(name).partition(" (")[0]))
        if is_neutral(name) and head in _HIGHER_BY_CONVENTION:
            return True
        cause = f"The name {shown(name)} does not say whether higher or lower is better."
        raise direction_question(name, cause, several)
    if negative and measure.negative == "unclear":
        cause = f"No score of {shown(name)} is above 0, so it may have been negated."
        raise direction_question(name, cause, several)
    return measure.points_up(negative)


def direction_question(name: Hashable, evidence: str, several: bool) -> ResultsError:
    answers = [
        Answer(f"{way} scores", {"higher_better": {name: higher} if several else higher})
        for way, higher in (("higher", True), ("lower", False))
    ]
    return ResultsError.asking(f"{evidence} Which are better?", answers)


@lru_cache(maxsize=4096)
def measure_of(name: str) -> Measure | None:
    """What is known of the measure that has this name."""
    name = unicodedata.normalize("NFKC", name).replace("−", "-").replace("–", "-").strip()
    if stated := _STATED.search(name):
        measure = measure_of(_STATED.sub("", name))
        if measure is not None and measure.higher == bool(stated[1]):
            return Measure(measure.higher, measure.bounded, limits=measure.limits)
        return Measure(bool(stated[1]))
    if remark := _REMARK.fullmatch(name):
        return _with_remark(*remark.groups())
    if complement := _COMPLEMENT.fullmatch(name):
        # In "1-shot accuracy" the dash is a hyphen.
        measure = measure_of(complement[1]) if next(_words(complement[1]), "") in MEASURES else None
        return measure and Measure(not measure.higher, measure.bounded)
    if _RATE.search(name):
        speed = _SPEED.fullmatch(name)
        return MEASURES["throughput"] if speed else None
    if name == "ERR":  # expected reciprocal rank, or an error
        return None
    words = list(_words(name.replace("^2", "2")))
    return _read(["neg", *words] if name.startswith("-") else words)


def _with_remark(head: str, remark: str) -> Measure | None:
    """Read a name with brackets: ``score (RMSE)`` is an RMSE, but ``acc (drop)`` is unknown."""
    if is_neutral(head):
        return measure_of(remark)
    remarked = measure_of(remark)
    if _REVERSING.search(remark) and (remarked is None or remarked.secondary):
        return None
    measure = measure_of(head)
    return measure and _logged(measure, list(_words(remark)))


def _logged(measure: Measure, words: list[str]) -> Measure:
    """Allow for the logarithm of a loss, which can be below 0 without having been negated."""
    logged = measure.negative == "negated" and not _LOGARITHMS.isdisjoint(words)
    return Measure(higher=False, negative="unclear") if logged else measure


def _words(name: str) -> Iterator[str]:
    """Split a name into the longest known words, keeping any unknown ones between them."""
    fragments = [piece.casefold() for piece in _FRAGMENT.findall(name)]
    while fragments:
        spans = range(min(len(fragments), _LONGEST), 0, -1)
        span = next((n for n in spans if "".join(fragments[:n]) in _WORDS), 1)
        word, fragments = "".join(fragments[:span]), fragments[span:]
        glued = None if word in _WORDS else _GLUED.fullmatch(word)
        yield from glued.groups() if glued and glued[2] in MEASURES else [word]


def _read(words: list[str]) -> Measure | None:
    """The measure that these words name, if all are known and they leave no doubt."""
    if not all(word in _WORDS or word in _CONDITIONS or word.isdigit() for word in words):
        return None
    if AMBIGUOUS.intersection(words):
        return None
    end = next((i for i, word in enumerate(words) if word in _CONDITIONS), len(words))
    positions = [i for i, word in enumerate(words[:end]) if word in MEASURES]
    if not positions or _is_derived(words, positions):
        return None
    measure = _agreed([words[i] for i in positions], scored="score" in words[positions[-1] :])
    negations = [i for i, word in enumerate(words) if word in _NEGATIONS]
    if measure is None or not negations:
        return measure and _logged(measure, words)
    # In neg_precision, neg_loss and mse_neg, "neg" may be the negative class.
    if len(negations) > 1 or negations[0] > positions[0] or measure.negative == "unclear":
        return None
    measure = _logged(measure, words)
    negated, limits = measure.negative == "negated", (-measure.limits[1], -measure.limits[0])
    return None if "class" in words else Measure(not measure.higher, negated=negated, limits=limits)


def _is_derived(words: list[str], positions: list[int]) -> bool:
    """Whether the name may be a formula, such as ``1/rmse``, or a time, as ``best_acc_epoch``."""
    before = words[: positions[0]]
    one = before[-1:] in (["1"], ["100"]) and before[-2:-1] != ["top"]
    # At the front, PER may be the phone error rate.
    per = before[-1:] == ["per"] or (before[:1] == ["per"] and before[1] not in _PER)
    when = {"epoch", "step", "index"} & {words[0], words[-1]}
    reached = bool(when and {"best", "success", "solved", "hit"} & {*words[:-1]})
    return one or per or reached or len({words[i] for i in positions}) < len(positions)


def _agreed(names: list[str], *, scored: bool) -> Measure | None:
    """The measure of several words that agree in direction, such as ``hinge_loss``: the first's."""
    if names[0] == "d2" or names[-1] == "skill":  # the share of a loss that was removed
        return MEASURES["skill"]
    measures = [MEASURES[name] for name in names]
    first = measures[0]
    if any(measure.higher != first.higher for measure in measures):
        return None
    # A Brier score is a loss, but a "latency score" or an "error score" may be marks out of ten.
    vague = not first.higher and (first.secondary or first.negative == "unclear")
    return None if scored and vague else first
