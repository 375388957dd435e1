"""Labels and counts as messages quote them."""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice
from typing import Any, SupportsInt


def shown(label: Any) -> str:
    """A label as its user would type it."""
    numpy_scalar = type(label).__module__ == "numpy" and label.ndim == 0
    text = repr(label.item() if numpy_scalar else label)
    return text if len(text) <= 120 else f"{text[:119]}…"


def listing(labels: Iterable[object], most: int = 5) -> str:
    """The first few labels."""
    first = [shown(label) for label in islice(labels, most + 1)]
    return ", ".join(first[:most]) + (", …" if len(first) > most else "")


def suggestion(wanted: object, known: Iterable[object]) -> str:
    """A sentence that names the nearest known label, or nothing."""
    by_text = {str(label).casefold(): label for label in known}
    nearest = get_close_matches(str(wanted).casefold(), by_text, n=1, cutoff=0.5)
    return f" Did you mean {shown(by_text[nearest[0]])}?" if nearest else ""


def counted(n: SupportsInt, noun: str) -> str:
    """'1 row', '2 rows'."""
    return f"{int(n):,} {noun}" + ("" if int(n) == 1 else "s")


def capitalised(text: str) -> str:
    """Unlike ``str.capitalize``, it leaves the other letters alone."""
    return text[:1].upper() + text[1:]


def percent(share: float) -> str:
    return f"{100 * share:.6g}%"
