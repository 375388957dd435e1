"""What the names and labels along one side of a wide table say that it is."""

import re
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

from sigtest.columns.measures import direction_of
from sigtest.columns.names import plain, role_of
from sigtest.errors import Keyword, Pieces, ResultsError
from sigtest.phrases import listing

# In a wide table every other column is scores, so these words count wherever they stand.
_WORDS = {
    "fold": r"(k|cv|outer|test)?[ _-]?(fold|split)|cv",
    "repeat": r"repeat|repetition|rep|resample",
    "run": r"(random[ _])?seed|random[ _]state|run|replicate",
    "item": r"q|question|item|query|example|sample|subject",
    "dataset": r"data ?set|task|problem|function",
    "algorithm": r"algorithm|model|method|learner|classifier",
}
_STEPS = r"trial|iter|iteration|epoch|step|round|exp|experiment"  # which could be any of those
_NUMBER_OF = r"s?([ _.]?(name|id|idx|index|no\.?|nr\.?|num|number|#))?"
_REPLICATES = ("fold", "repeat", "run", "item")
_NUMBERED = "|".join([*(_WORDS[role] for role in _REPLICATES), _STEPS])
_SPELLED = "fold|split|repeat|repetition|run|seed"  # "Fold A" is a fold; "Sample A" may be anything
_ORDINAL = r"\d+(st|nd|rd|th)|first|second|third|(four|fif|six|seven|eigh|nin|ten)th"
_COUNTED = re.compile(
    rf"(?<![a-z])(?:(?P<numbered>{_NUMBERED})[ _.#=-]*\d+"
    rf"|(?P<lettered>{_SPELLED})[ _.#=-]+([a-z]|[ivx]+)(?![a-z\d])"
    rf"|({_ORDINAL})[ _.-]*(?P<ordered>{_SPELLED})(?![a-z]))",
    re.I,
)
_COUNTER = re.compile(rf"|#|no\.?|nr\.?|id|idx|index|row|({_STEPS}){_NUMBER_OF}|.+[ _](idx|index)")


class Numbering(NamedTuple):
    """Labels such as "Fold 3" or "rf_seed1"."""

    role: str | None  # None where the word does not say, as with "trial"
    counts: list[str]  # "" for a label of another kind
    rests: list[str]  # each label without its count

    @property
    def alike(self) -> bool:
        """Whether they differ in nothing but their counts."""
        return (
            len({rest for rest, count in zip(self.rests, self.counts, strict=True) if count}) == 1
        )

    def strays(self, labels: Sequence[Any]) -> list[Any]:
        return [label for label, count in zip(labels, self.counts, strict=True) if not count]


def role_by_name(name: Hashable) -> str | None:
    for role, words in _WORDS.items():
        if re.fullmatch(rf"({words}){_NUMBER_OF}", plain(name)):
            return role
    return None if role_of(name) == "score" else role_of(name)


def names_a_counter(name: Hashable) -> bool:
    return bool(_COUNTER.fullmatch(plain(name)))


def numbering_of(labels: Sequence[Any]) -> Numbering | None:
    """If more than half of the labels count folds, runs or the like."""
    texts = list(map(str, labels))
    words = [
        [m["numbered"] or m["lettered"] or m["ordered"] for m in _COUNTED.finditer(text)]
        for text in texts
    ]
    if 2 * sum(map(bool, words)) <= len(texts):
        return None
    roles = {role_by_name(word) for word in {word for each in words for word in each}}
    return Numbering(
        next((role for role in _REPLICATES if role in roles), None),
        ["_".join(match[0] for match in _COUNTED.finditer(text)) for text in texts],
        [_COUNTED.sub("", text).strip(" _.-/") for text in texts],
    )


def are_measures(labels: Sequence[Any]) -> bool:
    return 2 * sum(direction_of(str(label)) is not None for label in labels) > len(labels)


def are_whole(labels: Sequence[Any]) -> bool:
    return all(re.fullmatch(r"\d+(\.0+)?", str(label)) for label in labels)


def count_up(labels: Sequence[Any]) -> bool:
    """Whether the distinct labels are 0, 1, 2… or 1, 2, 3…"""
    if not labels or not are_whole(labels):
        return False
    numbers = list(dict.fromkeys(int(float(label)) for label in labels))
    return numbers[0] < 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def unknown_axis(
    axis: str, labels: Sequence[Any], remedies: Sequence[dict[str, Any]], why: str = ""
) -> ResultsError:
    """The question what the rows or columns are. Each remedy answers it."""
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


def measures_as_axis(axis: str, labels: Sequence[Any], role: str) -> ResultsError:
    way_out: Pieces = (
        ["Head their column 'metric'"]
        if axis == "rows"
        else [
            "Use the table as it is, without ",
            Keyword("wide", True),
            " or from_wide, and each is a metric",
        ]
    )
    return ResultsError(
        f"The {axis} {listing(labels)} are names of measures, not {role}s, and one score of each "
        "cannot be tested: that takes one for each fold, run, item or dataset. ",
        *way_out,
        f". If they are {role}s after all, use ",
        *(Keyword(axis, role), "."),
        remedies=[{"wide": False}] if axis == "columns" else (),
    )
