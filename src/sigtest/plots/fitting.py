"""Fitting text into a width, given a way to measure it. Lengths are inches, and sizes points."""

import re
from collections.abc import Callable, Iterable

from sigtest.display.values import label

Measure = Callable[[str, float], float]
"""The width of one line of text at a size."""

LARGE, MEDIUM, SMALL = 8.0, 7.0, 6.0
PAD = 0.04
TALLEST = 16.0
CAPTION_SHARE = 0.35  # of a plot's height, at most
_MOST_CHARACTERS = 200
_PIECE = re.compile(r"(?:[A-Z\d]+[^\W_A-Z]*|[^\W_A-Z]+)[\W_]*|[\W_]+")  # of camelCase or snake_case


def line_height(size: float) -> float:
    return 1.25 * size / 72


def text_height(text: str, size: float) -> float:
    return len(text.splitlines()) * line_height(size)


def widest(texts: Iterable[str], size: float, measure: Measure) -> float:
    return max((measure(line, size) for text in texts for line in text.splitlines()), default=0.0)


def wrap(text: str, inches: float, size: float, measure: Measure) -> str:
    """Broken at spaces; within a word only where it is wider than a line."""

    def pieces(word: str) -> list[str]:
        if measure(word, size) <= inches:
            return [word]
        parts = _PIECE.findall(word)
        return list(word) if len(parts) < 2 else [piece for part in parts for piece in pieces(part)]

    lines, used = [""], 0.0
    for word in text.split(" "):
        first, *rest = pieces(word)
        for piece in (f" {first}", *rest):
            used += measure(piece, size)
            if lines[-1] and used <= inches:
                lines[-1] += piece
            else:
                lines.append(piece.lstrip())
                used = measure(lines[-1], size)
    return "\n".join(filter(None, lines))


def fit_names(
    names: Iterable[object], inches: float, size: float, measure: Measure, lines: int = 1
) -> list[str]:
    """Each name within so many lines, less its middle if need be, and never like another."""

    def fit(text: str) -> str:
        # By the average width of its characters, a few more than can fit; then ever fewer.
        start = text[:_MOST_CHARACTERS]
        room = lines * inches / max(measure(start, size), 1e-9)
        kept = min(len(start), int(room * len(start)) + 2)
        while True:
            wrapped = wrap(_elided(text, kept), inches, size, measure)
            if wrapped.count("\n") < lines or kept <= 1:
                return wrapped
            kept -= 1 + kept // 25

    return _distinct(list(map(label, names)), fit)


def brief(names: Iterable[object], characters: int = 48) -> list[str]:
    """Names short enough to stand in a sentence."""
    return _distinct(list(map(label, names)), lambda text: _elided(text, characters))


def _distinct(texts: list[str], shorten: Callable[[str], str]) -> list[str]:
    """What all the names share is the first to go, and a number tells apart what is left."""
    short = []
    for text in texts:
        short.append(shorten(text))
        if short[-1].count("…") > text.count("…"):
            break
    else:
        return short
    cores = _less_shared_ends(texts)
    short = list(map(shorten, cores))
    if len(set(short)) >= len(set(texts)):
        return short
    return [shorten(f"{core} #{place}") for place, core in enumerate(cores, 1)]


def _less_shared_ends(texts: list[str]) -> list[str]:
    if len(set(texts)) < 2:
        return texts
    words = [_PIECE.findall(text) for text in texts]
    # The last shared word stays, so that depth=12 does not become 12.
    start = max(_shared(words) - 1, 0)
    end = _shared([each[start:][::-1] for each in words])
    end = min(end, min(map(len, words)) - start - 1) if all(words) else 0
    before, after = ("…" if cut else "" for cut in (start, end))
    return [before + "".join(each[start : len(each) - end]).strip(" ,") + after for each in words]


def _shared(words: list[list[str]]) -> int:
    """How many first words all have alike."""
    first, last = min(words), max(words)
    return next((at for at, word in enumerate(first) if word != last[at]), len(first))


def _elided(text: str, kept: int) -> str:
    if len(text) <= kept:
        return text
    return f"{text[: kept // 2]}…{text[len(text) - (kept + 1) // 2 :]}"


def footer(
    caption: Iterable[str], notices: list[str], width: float, most: float, measure: Measure
) -> tuple[str, float]:
    """The text below a plot, and its size. Only the notices stay if it is over ``most`` high."""
    size = MEDIUM if width > 4.5 else SMALL
    whole, least = (
        wrap(" ".join(filter(None, sentences)), 0.97 * width - 2 * PAD, size, measure)
        for sentences in ([*notices, *caption], notices)
    )
    return whole if text_height(whole, size) <= most else least, size
