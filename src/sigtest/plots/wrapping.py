"""Wrapping and shortening text so that it fits a width.

Lengths are in inches and font sizes in points. The caller passes the function that measures text,
so that LaTeX can use this module without matplotlib.
"""

import re
from collections.abc import Callable, Iterable

from sigtest.display.values import label

TextWidth = Callable[[str, float], float]
"""A function that gives the width of one line of text at a font size."""

LARGE = 8.0
MEDIUM = 7.0
SMALL = 6.0
PAD = 0.04  # the space between a text and whatever is next to it
MAX_HEIGHT = 16.0  # of a figure
MAX_CAPTION_SHARE = 0.35  # of a plot's height
COLUMN_WIDTH = 4.5  # a plot that is no wider than this gets smaller text

_MAX_NAME_CHARACTERS = 200
# One word of a camelCase or snake_case name, with the punctuation that follows it.
_SUBWORD = re.compile(r"(?:[A-Z\d]+[^\W_A-Z]*|[^\W_A-Z]+)[\W_]*|[\W_]+")


def line_height(size: float) -> float:
    return 1.25 * size / 72


def text_height(text: str, size: float) -> float:
    return len(text.splitlines()) * line_height(size)


def widest(texts: Iterable[str], size: float, text_width: TextWidth) -> float:
    """Return the width of the longest line in any of the texts."""
    lines = (line for text in texts for line in text.splitlines())
    return max((text_width(line, size) for line in lines), default=0.0)


def wrap(text: str, width: float, size: float, text_width: TextWidth) -> str:
    """Break the text into lines at spaces, and within any word that is wider than a line."""

    def split_to_fit(word: str) -> list[str]:
        if text_width(word, size) <= width:
            return [word]
        subwords = _SUBWORD.findall(word)
        if len(subwords) < 2:
            return list(word)
        return [piece for subword in subwords for piece in split_to_fit(subword)]

    lines = [""]
    used = 0.0
    for word in text.split(" "):
        first, *rest = split_to_fit(word)
        for piece in (f" {first}", *rest):
            used += text_width(piece, size)
            if lines[-1] and used <= width:
                lines[-1] += piece
            else:
                lines.append(piece.lstrip())
                used = text_width(lines[-1], size)
    return "\n".join(filter(None, lines))


def fit_names(
    names: Iterable[object], width: float, size: float, text_width: TextWidth, lines: int = 1
) -> list[str]:
    """Wrap each name into at most ``lines`` lines, and shorten those that need more.

    Names that differ still differ afterwards.
    """

    def fit(name: str) -> str:
        # Begin with a few more characters than fit at their average width, and work down.
        start = name[:_MAX_NAME_CHARACTERS]
        share_that_fits = lines * width / max(text_width(start, size), 1e-9)
        characters = min(len(start), int(share_that_fits * len(start)) + 2)
        while True:
            wrapped = wrap(_without_middle(name, characters), width, size, text_width)
            if wrapped.count("\n") < lines or characters <= 1:
                return wrapped
            characters -= 1 + characters // 25

    return _shorten_distinctly(list(map(label, names)), fit)


def abbreviate(names: Iterable[object], characters: int = 48) -> list[str]:
    """Shorten names to about so many characters, for use in a sentence. They stay distinct."""
    return _shorten_distinctly(
        list(map(label, names)), lambda name: _without_middle(name, characters)
    )


def fit_footer(
    caption: Iterable[str],
    notices: list[str],
    width: float,
    max_height: float,
    text_width: TextWidth,
) -> tuple[str, float]:
    """Return the wrapped text that goes below a plot, and its font size.

    The caption names the test and says how to read the plot. It is left out if the footer would
    be higher than ``max_height``. Notices say what the plot does not show, so they always stay.
    """
    size = MEDIUM if width > COLUMN_WIDTH else SMALL

    def paragraph(sentences: list[str]) -> str:
        return wrap(" ".join(filter(None, sentences)), 0.97 * width - 2 * PAD, size, text_width)

    text = paragraph([*notices, *caption])
    if text_height(text, size) > max_height:
        text = paragraph(notices)
    return text, size


def _shorten_distinctly(names: list[str], shorten: Callable[[str], str]) -> list[str]:
    """Apply ``shorten`` to each name, without letting two names become the same.

    If any name has to lose characters, all first lose the start and the end that they share.
    If that does not keep them apart, each is given a number.
    """
    shortened = []
    for name in names:
        shortened.append(shorten(name))
        if shortened[-1].count("…") > name.count("…"):
            break
    else:
        return shortened
    trimmed = _without_shared_ends(names)
    shortened = list(map(shorten, trimmed))
    if len(set(shortened)) >= len(set(names)):
        return shortened
    return [shorten(f"{name} #{number}") for number, name in enumerate(trimmed, 1)]


def _without_shared_ends(names: list[str]) -> list[str]:
    """Put an ellipsis in place of the words with which all the names begin, or end."""
    if len(set(names)) < 2:
        return names
    split_names = [_SUBWORD.findall(name) for name in names]
    # The last shared word stays, so that depth=12 does not become 12.
    start = max(_shared_prefix_length(split_names) - 1, 0)
    end = _shared_prefix_length([words[start:][::-1] for words in split_names])
    # Even the shortest name keeps one word.
    end = min(end, min(map(len, split_names)) - start - 1) if all(split_names) else 0
    before = "…" if start else ""
    after = "…" if end else ""
    middles = ("".join(words[start : len(words) - end]).strip(" ,") for words in split_names)
    return [before + middle + after for middle in middles]


def _shared_prefix_length(split_names: list[list[str]]) -> int:
    """Count the words with which all the names begin."""
    # What the first and the last in sorted order share, all share.
    first = min(split_names)
    last = max(split_names)
    return next((index for index, word in enumerate(first) if word != last[index]), len(first))


def _without_middle(text: str, characters: int) -> str:
    """Keep so many characters from the two ends, with an ellipsis between them."""
    if len(text) <= characters:
        return text
    return f"{text[: characters // 2]}…{text[len(text) - (characters + 1) // 2 :]}"
