"""Evidence of what an axis of a wide table is, from its name ("seed") or its labels ("Fold 3").

An axis is the table's rows or its columns.
"""

import re
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from sigtest.columns.measures import direction_of
from sigtest.columns.names import plain, role_of
from sigtest.errors import Keyword, Pieces, ResultsError
from sigtest.phrases import listing

# A long table takes fewer names for its roles. In a wide one, a column of labels that went
# unrecognised would be tested as an algorithm's scores.
_WORDS_BY_ROLE = {
    "fold": r"(k|cv|outer|test)?[ _-]?(fold|split)|cv",
    "repeat": r"repeat|repetition|rep|resample",
    "run": r"(random[ _])?seed|random[ _]state|run|replicate",
    "item": r"q|question|item|query|example|sample|subject",
    "dataset": r"data ?set|task|problem|function",
    "algorithm": r"algorithm|model|method|learner|classifier",
}
_VAGUE_WORDS = r"trial|iter|iteration|epoch|step|round|exp|experiment"  # these could be any role
_NAME_SUFFIX = r"s?([ _.]?(name|id|idx|index|no\.?|nr\.?|num|number|#))?"
_ROW_COUNTER = re.compile(
    rf"|#|no\.?|nr\.?|id|idx|index|row|({_VAGUE_WORDS}){_NAME_SUFFIX}|.+[ _](idx|index)"
)

_NUMBERED_ROLES = ("fold", "repeat", "run", "item")
_BEFORE_DIGITS = "|".join([*(_WORDS_BY_ROLE[role] for role in _NUMBERED_ROLES), _VAGUE_WORDS])
# Only these words count without digits: "Fold A" is a fold, but "Sample A" may be anything.
_CLEAR_WORDS = "fold|split|repeat|repetition|run|seed"
_ORDINAL = r"\d+(st|nd|rd|th)|first|second|third|(four|fif|six|seven|eigh|nin|ten)th"
_NUMBERED_PART = re.compile(
    rf"(?<![a-z])(?:(?P<numbered>{_BEFORE_DIGITS})[ _.#=-]*\d+"  # fold 3
    rf"|(?P<lettered>{_CLEAR_WORDS})[ _.#=-]+([a-z]|[ivx]+)(?![a-z\d])"  # fold C, fold III
    rf"|({_ORDINAL})[ _.-]*(?P<ordinal>{_CLEAR_WORDS})(?![a-z]))",  # third fold
    re.I,
)


class Numbering(NamedTuple):
    """Labels such as "rf_seed1", each split into its numbered part, "seed1", and its stem, "rf"."""

    role: str | None  # what is numbered; None where the word does not say, as with "trial"
    numbered_parts: list[str]  # "" for a label that has none
    stems: list[str]

    @property
    def has_one_stem(self) -> bool:
        """Whether the numbered labels differ in nothing but their numbers."""
        pairs = zip(self.stems, self.numbered_parts, strict=True)
        return len({stem for stem, part in pairs if part}) == 1

    def unnumbered(self, labels: Sequence[Any]) -> list[Any]:
        """Those of the original labels that have no number, such as "Mean" among folds."""
        return [label for label, part in zip(labels, self.numbered_parts, strict=True) if not part]


def role_by_name(name: Hashable) -> str | None:
    """The role that an axis or a column of labels has by its name, or None."""
    for role, words in _WORDS_BY_ROLE.items():
        if re.fullmatch(rf"({words}){_NAME_SUFFIX}", plain(name)):
            return role
    return None if role_of(name) == "score" else role_of(name)


def is_counter_name(name: Hashable) -> bool:
    """Whether a name is empty, or counts rows without saying what they are, as "No." does."""
    return bool(_ROW_COUNTER.fullmatch(plain(name)))


def find_numbering(labels: Sequence[Any]) -> Numbering | None:
    """Split labels such as "Fold 3". Return None unless more than half of them are numbered."""
    texts = list(map(str, labels))
    found = [list(_NUMBERED_PART.finditer(text)) for text in texts]
    if 2 * sum(map(bool, found)) <= len(texts):
        return None
    words = {
        part["numbered"] or part["lettered"] or part["ordinal"] for parts in found for part in parts
    }
    roles = set(map(role_by_name, words))
    return Numbering(
        role=next((role for role in _NUMBERED_ROLES if role in roles), None),
        numbered_parts=["_".join(part[0] for part in parts) for parts in found],
        stems=[_NUMBERED_PART.sub("", text).strip(" _.-/") for text in texts],
    )


def are_measures(labels: Sequence[Any]) -> bool:
    """Whether most of the labels are known measures, such as "accuracy" or "RMSE"."""
    return 2 * sum(direction_of(str(label)) is not None for label in labels) > len(labels)


def are_whole_numbers(labels: Sequence[Any]) -> bool:
    return all(re.fullmatch(r"\d+(\.0+)?", str(label)) for label in labels)


def are_consecutive(labels: Sequence[Any]) -> bool:
    """Whether the distinct labels are 0, 1, 2… or 1, 2, 3…, in that order."""
    if not labels or not are_whole_numbers(labels):
        return False
    numbers = list(dict.fromkeys(int(float(label)) for label in labels))
    return numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def unknown_axis_error(
    axis: str, labels: Sequence[Any], remedies: Sequence[dict[str, Any]], why: str = ""
) -> ResultsError:
    """An error that asks what the "rows" or "columns" are. Each remedy is one possible answer."""
    roles = list(dict.fromkeys(remedy[axis] for remedy in remedies))
    choices = [piece for role in roles for piece in (" or ", Keyword(axis, role))][1:]
    evidence = f"are labelled {listing(labels)}" if labels else "have no labels"
    return ResultsError(
        f"The {axis} {evidence}, {why or 'which does not say what they are'}. Each kind has its "
        "own test, so say with ",
        *choices,
        ".",
        remedies=remedies,
    )


def measures_on_axis_error(axis: str, labels: Sequence[Any], role: str) -> ResultsError:
    """An error for an axis that would have taken ``role``, but is labelled with measures."""
    advice: Pieces
    if axis == "rows":
        advice = ["Head their column 'metric'"]
    else:
        advice = [
            "Use the table as it is, without ",
            Keyword("wide", True),
            " or from_wide, and each is a metric",
        ]
    return ResultsError(
        f"The {axis} {listing(labels)} are names of measures, not {role}s, and one score of each "
        "cannot be tested: that takes one for each fold, run, item or dataset. ",
        *advice,
        f". If they are {role}s after all, use ",
        Keyword(axis, role),
        ".",
        remedies=[{"wide": False}] if axis == "columns" else (),
    )
