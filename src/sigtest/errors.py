"""What sigtest raises and warns."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

from sigtest.phrases import shown

_WIDEST_MEANING = 50  # characters; the keywords of a longer one are not aligned with the others


class Keyword(NamedTuple):
    """An option within a message, kept apart so that the command can spell it as a flag."""

    name: str
    value: object = ...  # the ellipsis names the option alone
    python: str = ""  # how Python says it, where that is not a keyword

    def __str__(self) -> str:
        return self.python or f"{self.name}={'' if self.value is ... else _literal(self.value)}"


Pieces = list[str | Keyword]


class Answer(NamedTuple):
    """One thing that a table could mean, and the keywords that say so."""

    meaning: str
    keywords: Mapping[str, object]
    python: str = ""  # how Python says it, where that is not a keyword


class ResultsError(ValueError):
    """The results, or the options given for them, cannot be analysed as they are.

    The message comes in pieces. ``remedies`` lists the sets of keywords that it shows, one for each
    possible meaning. They are in no order of merit, and only the user knows which is true.
    """

    def __init__(
        self, *pieces: str | Keyword, remedies: Sequence[Mapping[str, object]] = ()
    ) -> None:
        super().__init__(*pieces)
        self.remedies = remedies

    @classmethod
    def asking(cls, question: str, answers: Sequence[Answer], closing: str = "") -> Self:
        """A refusal that asks one question, with a line for each answer."""
        lengths = [len(answer.meaning) for answer in answers]
        width = max((length for length in lengths if length <= _WIDEST_MEANING), default=0)
        pieces: Pieces = [question]
        for meaning, keywords, python in answers:
            pieces.append(f"\n  {meaning:{width}}   {python}")
            pieces += [] if python else [Keyword(*keyword) for keyword in keywords.items()]
        if closing:
            pieces.append(f"\n{closing}")
        return cls(*pieces, remedies=[answer.keywords for answer in answers])

    def __str__(self) -> str:
        return self.worded(str)

    def worded(self, spell: Callable[[Keyword], str], separator: str = ", ") -> str:
        """The message, with ``separator`` between keywords that go together."""
        text = ""
        for before, piece in pairwise(("", *self.args)):
            if isinstance(piece, Keyword):
                text += separator * isinstance(before, Keyword) + spell(piece)
            else:
                text += piece
        return text


class MissingResultsWarning(UserWarning):
    """Some runs failed or are absent, so some comparisons use fewer scores."""


def misfit(keyword: str, value: object, why: str, fitting: Iterable[str]) -> ResultsError:
    """An error about an option's value that lists the values that would do."""
    return ResultsError(Keyword(keyword, value), f" {why}. Use one of: {', '.join(fitting)}.")


def check_choice(keyword: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise misfit(keyword, value, "is unknown", choices)


def _literal(value: object) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_literal, value))}]"
    return f'"{value}"' if isinstance(value, str) else shown(value)
