"""What sigtest raises and warns."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from sigtest.phrases import shown


class Keyword(NamedTuple):
    """An option within a message, kept apart so that the command can spell it as a flag."""

    name: str
    value: object = ...  # the ellipsis names the option alone
    python: str = ""  # how Python says it, where that is not a keyword

    def __str__(self) -> str:
        return self.python or f"{self.name}={'' if self.value is ... else _literal(self.value)}"


Pieces = list[str | Keyword]


class ResultsError(ValueError):
    """The results, or the options given for them, cannot be analysed as they are.

    The message comes in pieces. ``remedies`` are sets of keywords that may mend the call, the
    likeliest first. A guess that could reverse a verdict is never the only one.
    """

    def __init__(
        self, *pieces: str | Keyword, remedies: Sequence[Mapping[str, object]] = ()
    ) -> None:
        super().__init__(*pieces)
        self.remedies = remedies

    def __str__(self) -> str:
        return self.worded(str)

    def worded(self, spell: Callable[[Keyword], str]) -> str:
        return "".join(spell(p) if isinstance(p, Keyword) else p for p in self.args)


class MissingResultsWarning(UserWarning):
    """Some runs failed or are absent, so some comparisons use fewer scores."""


def misfit(keyword: str, value: object, why: str, fitting: Iterable[str]) -> ResultsError:
    """An error about an option's value that lists the values that would do."""
    return ResultsError(Keyword(keyword, value), f" {why}. Use one of: {', '.join(fitting)}.")


def check_choice(keyword: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise misfit(keyword, value, "is unknown", choices)


def spelled(keywords: Mapping[str, object]) -> Pieces:
    pieces: Pieces = []
    for name, value in keywords.items():
        pieces += [", ", Keyword(name, value)]
    return pieces[1:]


def _literal(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return f'"{value}"' if isinstance(value, str) else shown(value)
