"""The sections of a report, and the frames that each needs."""

from collections.abc import Sequence
from typing import NamedTuple

from pandas.api.types import is_list_like

from sigtest.display.values import MOST_DECIMALS
from sigtest.errors import Keyword, ResultsError, misfit

# For each section, the optional frames of ``Findings`` that it needs.
_NEEDS = {
    "summary": ("best", "leaderboard", "suite"),
    "method": ("omnibus",),
    "leaderboard": ("leaderboard",),
    "ranking": (),
    "pairs": ("medians",),
    "matrix": (),
    "datasets": ("datasets",),
    "diagram": (),
    "scores": ("scores",),
}
SECTIONS = tuple(_NEEDS)
_OF_ALL_PAIRS = ("matrix", "diagram")


class Contents(NamedTuple):
    """What a report is to show."""

    sections: frozenset[str]
    chosen: bool  # the user named the sections, so each is shown even if another repeats it
    digits: int | None

    @property
    def frames(self) -> set[str]:
        return {frame for section in self.sections for frame in _NEEDS[section]}


def contents(sections: Sequence[str] | None, digits: int | None, *, focused: bool) -> Contents:
    """Check a report's options.

    With a focus, p-values are corrected over its pairs alone. The matrix and the diagram are
    corrected over all pairs and could seem to disagree, so they are then left out by default.
    """
    if digits is not None and (isinstance(digits, bool) or digits not in range(MOST_DECIMALS + 1)):
        raise ResultsError(
            Keyword("digits", digits), f" must be a whole number of decimals, 0 to {MOST_DECIMALS}."
        )
    digits = None if digits is None else int(digits)
    if sections is None:
        usual = frozenset(SECTIONS).difference(_OF_ALL_PAIRS if focused else ())
        return Contents(usual, chosen=False, digits=digits)
    names = list(sections) if is_list_like(sections) else [sections]
    if not names:
        raise misfit("sections", names, "names no section", SECTIONS)
    for name in names:
        if name not in SECTIONS:
            raise misfit("sections", [name], "is not a section of a report", SECTIONS)
    return Contents(frozenset(map(str, names)), chosen=True, digits=digits)
