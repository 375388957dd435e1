"""Numbers and labels as a reader sees them, each with what a spreadsheet needs to show the same."""

import math
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from sigtest.stats.arrays import Floats
from sigtest.stats.pairs.hodges_lehmann import JUST_ABOVE_ZERO

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_UNWRITABLE = re.compile(r"[\ud800-\udfff\ufffe\uffff]")  # in UTF-8 or XML
MOST_DECIMALS = 15


class Value(NamedTuple):
    """Text to show and, if it is a number, that number and its format for a spreadsheet."""

    text: str
    number: float | None = None
    format: str = ""


EMPTY = Value("")


def label(name: object) -> str:
    """A label as one line of text that every format can hold."""
    return _UNWRITABLE.sub("\ufffd", _CONTROL.sub(" ", str(name)))


def number(
    value: float, decimals: int | None, *, signed: bool = False, may_vanish: bool = False
) -> Value:
    """Show a number with so many decimals, or with an exponent if ``decimals`` is None.

    A number that would round to 0 also gets an exponent, unless it ``may_vanish``.
    """
    if math.isnan(value):
        return EMPTY
    if math.isinf(value):
        return Value(f"{value}")
    if 0 < abs(value) <= JUST_ABOVE_ZERO:
        return number(0.0, decimals)
    value, sign = float(value) + 0.0, "+" if signed and value else ""
    # Spreadsheets round a half away from 0, and every format must show the same digits.
    shown = value * (1 + 2e-15)
    least = 0 if decimals is None or may_vanish else 0.5 * 10.0**-decimals
    if value and (decimals is None or not least < abs(value) < 1e12):
        digits = 3 if decimals is None else 1
        text, shape = f"{shown:{sign}.{digits}e}", f"0.{'0' * digits}E+00"
    else:
        text, shape = f"{shown:{sign}.{decimals or 0}f}", f"0.{'0' * (decimals or 0)}".rstrip(".")
    return Value(text, value, f"+{shape};-{shape}" if sign else shape)


def interval(low: float, high: float, show: Callable[[float], Value]) -> str:
    """Show an interval as '1.2 to 3.4'. An open end at 0 is shown as '>0' or '<0'."""
    open_ends = {JUST_ABOVE_ZERO: ">0", -JUST_ABOVE_ZERO: "<0"}
    ends = [open_ends.get(end) or show(end).text for end in (low, high)]
    return " to ".join(ends) if all(ends) else ""


def percentage(share: float) -> Value:
    return EMPTY if math.isnan(share) else Value(f"{number(100 * share, 1).text}%", share, "0.0%")


def p_value(p: float, alpha: float = 0.05, *, exponent: bool = False) -> Value:
    """Show a p-value, which is never rounded to 0 nor to the other side of alpha."""
    if math.isnan(p):
        return EMPTY
    if p < 0.001:
        if p > 0 and (exponent or alpha < 0.001):
            return number(p, None)
        return Value("<0.001", float(p), '[<0.001]"<0.001";0.000')
    decimals = next((d for d in range(3, 8) if (round(float(p), d) < alpha) == (p < alpha)), 8)
    return number(p, decimals)


def p_phrase(p: float, alpha: float) -> str:
    text = p_value(p, alpha).text
    return f"p < {text[1:]}" if text.startswith("<") else f"p = {text}"


def decimals_for(scores: Floats, differences: Floats | None = None) -> int | None:
    """Enough decimals for four digits of a typical score, and for two of a typical difference."""
    size = _magnitude(scores)
    if size is None:
        return 3
    if not -5 < size < 9:
        return None
    gap = None if differences is None else _magnitude(differences)
    return max(3 - size, 0, 0 if gap is None else min(1 - gap, 9 - size))


def row_decimals(scores: Floats) -> list[int | None]:
    """Decimals for scores that stand side by side. One far above the others gets fewer."""
    decimals, typical = decimals_for(scores, np.diff(scores)), _magnitude(scores)
    if decimals is None or typical is None:
        return [decimals] * len(scores)
    above = np.floor(np.log10(np.fmax(np.abs(scores), 10.0**typical))) - typical
    return [max(decimals - int(orders) * (orders > 1), 0) for orders in above.tolist()]


def written_decimals(scores: Floats) -> int:
    """The fewest decimals that show all these scores exactly."""
    present = scores[np.abs(scores) < 1e12]
    exact = (d for d in range(MOST_DECIMALS) if np.allclose(present.round(d), present, 1e-12, 0))
    return next(exact, MOST_DECIMALS)


def _magnitude(values: Floats) -> int | None:
    """The power of ten of the median size, leaving out zeros."""
    sizes = np.sort(np.abs(values[np.isfinite(values) & (np.abs(values) > JUST_ABOVE_ZERO)]))
    # A perfect 1.0 or 100 belongs with the scores just below it.
    return math.ceil(math.log10(sizes[len(sizes) // 2])) - 1 if len(sizes) else None


def record(*counts: float) -> str:
    """Show counts of wins, ties and losses, as in '7/1/2'."""
    return "/".join(f"{count:.0f}" for count in counts)


def enumerated(names: Iterable[object], most: int = 10) -> str:
    """List names as 'a, b and c', or give the first few and how many more there are."""
    texts = [label(name) for name in names]
    if len(texts) > most:
        texts = [*texts[: most - 1], f"{len(texts) - most + 1:,} others"]
    comma = "; " if any(", " in text for text in texts) else ", "
    return (
        f"{comma.join(texts[:-1])}{comma.strip(', ')} and {texts[-1]}"
        if len(texts) > 1
        else "".join(texts)
    )
