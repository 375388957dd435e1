"""Evidence of what an axis of a wide table is, from its name ("seed") or its labels ("Fold 3").

An axis is the table's rows or its columns.
"""

import re
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from sigtest.columns.measures import direction_of
from sigtest.columns.names import LABELS, SIZES, names_of, plain, role_of, spelling
from sigtest.columns.questions.repeated_keys import MEANINGS
from sigtest.errors import Answer, Keyword, Pieces, ResultsError
from sigtest.phrases import listing

# In a long table these names could mean other things, such as a school subject or a loss function.
_ONLY_ON_AN_AXIS = {"subject": "item", "q": "item", "function": "dataset", "cv": "fold"}
_VAGUE_WORDS = r"trial|iter|iteration|epoch|step|round|exp|experiment"  # these could be any role
_NAME_SUFFIX = r"s?([ _.]?(name|id|idx|index|no\.?|nr\.?|num|number|#))?"
_ROW_COUNTER = re.compile(
    rf"|#|no\.?|nr\.?|id|idx|index|row|({_VAGUE_WORDS}){_NAME_SUFFIX}|.+[ _](idx|index)"
)

_NUMBERED_ROLES = ("fold", "repeat", "run", "item")
_BEFORE_DIGITS = "|".join(
    [
        *(name.replace("_", "[ _-]?") for role in _NUMBERED_ROLES for name in names_of(role)),
        *(name for name, role in _ONLY_ON_AN_AXIS.items() if role in _NUMBERED_ROLES),
        _VAGUE_WORDS,
    ]
)
# Only these words count without digits: "Fold A" is a fold, but "Sample A" may be anything.
_CLEAR_WORDS = "fold|split|repeat|repetition|run|seed"
_ORDINAL = r"\d+(st|nd|rd|th)|first|second|third|(four|fif|six|seven|eigh|nin|ten)th"
_NUMBERED_PART = re.compile(
    rf"(?<![a-z])(?:(?P<numbered>{_BEFORE_DIGITS})[ _.#=-]*\d+"  # fold 3
    rf"|(?P<lettered>{_CLEAR_WORDS})[ _.#=-]+([a-z]|[ivx]+)(?![a-z\d])"  # fold C, fold III
    rf"|({_ORDINAL})[ _.-]*(?P<ordinal>{_CLEAR_WORDS})(?![a-z]))",  # third fold
    re.I,
)
_SETTING = re.compile(r"(?i)l[12]|em|map|nd|ce|hr|ap|rank")  # as in lasso_l1 or GMM-EM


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
    for word, role in _ONLY_ON_AN_AXIS.items():
        if re.fullmatch(word + _NAME_SUFFIX, plain(name)):
            return role
    return role_of(name) if role_of(name) in (*LABELS, *SIZES) else None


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


class MeasuredNames(NamedTuple):
    """Names such as "rmse_ridge", each split into its measure and the rest."""

    measures: list[str]
    stems: list[str]


def measures_in_names(names: Iterable[Any]) -> MeasuredNames | None:
    """Split the names, if each begins or ends with a known measure and says something more."""
    splits = [_measure_and_stem(str(name)) for name in names]
    found = [split for split in splits if split is not None]
    if len(found) < max(len(splits), 1):
        return None
    first_spellings = {spelling(measure): measure for measure, _ in reversed(found)}
    measures = [first_spellings[spelling(measure)] for measure, _ in found]
    return MeasuredNames(measures, [stem for _, stem in found])


def _measure_and_stem(name: str) -> tuple[str, str] | None:
    """The longest known measure at either end of a name, and what is left."""
    gaps = re.finditer(r"[\W_]+|(?<=[a-z])(?=[A-Z])", name := name.strip(")] "))
    halves = [(name[: gap.start()], name[gap.end() :]) for gap in gaps]
    splits = [
        (measure, stem)
        for measure, stem in [*halves, *(both[::-1] for both in halves)]
        if stem and direction_of(measure) is not None and not _SETTING.fullmatch(measure)
    ]
    return max(splits, key=lambda split: len(split[0]), default=None)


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
    evidence = f"are labelled {listing(labels)}" if labels else "have no labels"
    return ResultsError.asking(
        f"The {axis} {evidence}, {why or 'which does not say what they are'}. Each kind has its "
        "own test. What are they?",
        [Answer(MEANINGS[remedy[axis]], remedy) for remedy in remedies],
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
        remedies=[{axis: role}],
    )
