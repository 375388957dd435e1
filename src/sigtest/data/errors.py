"""What sigtest raises and warns, and the phrases that its messages share.

A message quotes the user's labels with ``repr`` and writes remedies as ``keyword="value"``, which
is how the command tells them apart when it turns remedies into flags.
"""

from collections.abc import Iterable
from difflib import get_close_matches
from itertools import islice

import numpy as np


class ResultsError(ValueError):
    """The results, or the options given for them, cannot be analysed as they are."""


class MissingResultsWarning(UserWarning):
    """Some runs failed or are absent, so some comparisons use fewer scores."""


def shown(label: object) -> str:
    """A label as its user would type it."""
    text = repr(label.item() if isinstance(label, np.number | np.bool_ | np.str_) else label)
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


def counted(n: int, noun: str) -> str:
    """'1 row', '2 rows'."""
    return f"{n:,} {noun}" + ("" if n == 1 else "s")
