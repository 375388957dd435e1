"""What a column's name says of its role. Long and wide tables share this vocabulary.

A column is a candidate for a role if its name is, or ends with, one of that role's names.
"""

import re
import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from sigtest.columns.measures import direction_of
from sigtest.errors import Keyword, ResultsError
from sigtest.phrases import listing, shown, suggestion

KEYS = ("dataset", "repeat", "fold", "run", "item")
LABELS = ("algorithm", *KEYS, "cluster", "metric")
SIZES = ("n_train", "n_test")
JOINABLE = ("algorithm", "dataset", "item")  # roles that several columns can fill together
# A column called by one of these roles always has it. The other roles' names are too common.
RESERVED = ("algorithm", "dataset", "repeat", "fold", "score", "metric", *SIZES)

_OTHER_NAMES = {
    "algorithm": "model method learner classifier regressor estimator framework pipeline agent "
    "algo alg approach system forecaster",
    "dataset": "data task benchmark env environment game problem",
    "repeat": "repetition rep resample",
    "fold": "cv_fold k_fold split",
    "run": "seed random_seed random_state replicate",
    "item": "question doc_id example query qid instance_id sample problem_id prompt_id",
    "cluster": "patient participant speaker user subject_id passage document conversation session "
    "video group",
    "score": "test_score value result metric_value",
    "metric": "measure scorer scoring metric_type score_name score_type",
    "status": "state",
    "n_train": "num_train train_size training_size train_set_size n_train_samples",
    "n_test": "num_test test_size testing_size test_set_size n_test_samples",
    # No keyword names the columns of these last roles.
    "higher_better": "higher_is_better greater_is_better larger_is_better bigger_is_better",
    "lower_better": "lower_is_better smaller_is_better less_is_better",
    "truth": "y_true y_test y label target actual reference gold",
    "stage": "epoch step timestep checkpoint ckpt filter",  # of one run, so never a repeat of it
}
_ROLE_OF = {
    name.replace("_", ""): role
    for role, others in _OTHER_NAMES.items()
    for name in [role, *others.split()]
    if name != "stage"
}
_ROLE_NAME = re.compile(
    rf"({'|'.join(sorted(_ROLE_OF, key=len, reverse=True))})s?"
    r"(name|id|uid|uuid|code|idx|index|number|num|no|nr)?"
)
# After one of these words a name is that of a quantity, as in min_samples_split or cost_per_query.
_QUANTITIES = frozenset({"n", "num", "number", "per", "min", "max", "best"})
# After one of these it is about the software or the training, as in conda_env or monitor_metric.
_TOOLING = frozenset({"conda", "python", "virtual", "monitor", "monitored", "stopping"})

Roles: TypeAlias = dict[str, tuple[int, ...]]
"""The positions of each role's columns."""


class Candidacy(NamedTuple):
    """The role that a name suggests."""

    role: str | None
    longer: bool = False  # the name only ends with one of the role's, as test.fold does


def plain(name: object) -> str:
    """A column's name without its case, Unicode form and stray spaces."""
    return unicodedata.normalize("NFC", " ".join(str(name).split()).casefold())


def spelling(name: object) -> str:
    """A name without its case, spacing and punctuation. A sign, as in C++ or F1↑, is kept."""
    return re.sub(r"[\s_.,:/()\[\]'\"?-]", "", plain(name)) or plain(name)


def words_of(name: Hashable) -> list[str]:
    """Split a name into words, so that ``params.ModelName`` gives params, model and name."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", str(name))
    return re.findall(r"[^\W_]+", plain(spaced))


@lru_cache(maxsize=4096, typed=True)
def candidacy(name: Hashable) -> Candidacy:
    """The role that a name is or ends with. A known measure, such as ``rmse``, is a score."""
    words = words_of(name)
    endings = (_ROLE_NAME.fullmatch("".join(words[start:])) for start in range(len(words)))
    start, ending = next(((at, match) for at, match in enumerate(endings) if match), (0, None))
    # A tracker gives each of its rows a run_id, whatever those rows are.
    role = _ROLE_OF[ending[1]] if ending and ending[0] not in ("runid", "runname") else None
    if role and not start:
        return Candidacy(role)
    if role != "metric" and direction_of(name) is not None:
        return Candidacy("score")
    if role != "score" and (_QUANTITIES | _TOOLING).intersection(words[:start]):
        return Candidacy(None)
    return Candidacy(role, longer=role is not None)


def role_of(name: Hashable) -> str | None:
    """The role for which a column of this name is a candidate."""
    return candidacy(name).role


def names_of(role: str) -> list[str]:
    return [role, *_OTHER_NAMES[role].split()]


def listed(names: Any) -> list[Hashable]:
    """The value of an option that takes one column or several, as a list."""
    if names is None:
        return []
    return list(names) if pd.api.types.is_list_like(names) else [names]


def columns_called(names: Sequence[Hashable], wanted: Hashable) -> list[int]:
    """The positions of the columns that have a name. Only the closest spelling counts."""
    for form in (lambda name: name, plain, spelling):
        if positions := [at for at, name in enumerate(names) if form(name) == form(wanted)]:
            return positions
    return []


def find_column(names: Sequence[Hashable], wanted: Hashable) -> int | None:
    """The position of the one column that the user has named, if there is such a column."""
    positions = columns_called(names, wanted)
    return _only(names, positions, wanted) if positions else None


def _only(names: Sequence[Hashable], positions: list[int], wanted: Hashable) -> int:
    if len(positions) > 1:
        raise ResultsError(
            f"{len(positions)} columns could be {shown(wanted)}: "
            f"{listing(names[i] for i in positions)}. Rename or drop all but one."
        )
    return positions[0]


def no_such_column(names: Sequence[Hashable], wanted: Hashable, keyword: str) -> ResultsError:
    return ResultsError(
        f"There is no column {shown(wanted)}, which ",
        Keyword(keyword),
        f" names.{suggestion(wanted, names)} The columns are {listing(names, 12)}.",
    )


def named_roles(names: Sequence[Hashable], named: Mapping[str, Any]) -> Roles:
    """The columns that the user has named, and those that are called by their role."""
    roles = {
        role: _positions(names, role, wanted)
        for role, wanted in named.items()
        if wanted is not None
    }
    # A column may be part of a joined name and have a role of its own, as a cluster's may.
    alone = [at for role, at in roles.items() if len(at) == 1]
    for [position] in alone:
        if alone.count((position,)) > 1:
            raise ResultsError(
                f"The column {shown(names[position])} is named for two roles. Give it one."
            )
    called: dict[str, list[int]] = {}
    for at, name in enumerate(names):
        called.setdefault(plain(name), []).append(at)
    free = unused_columns(names, roles)
    for role in RESERVED:
        if role in called and role not in named:
            own = _only(names, called[role], role)
            if own in free:
                roles[role] = (own,)
    return roles


def unused_columns(names: Sequence[Hashable], roles: Roles) -> list[int]:
    used = {position for positions in roles.values() for position in positions}
    return [position for position in range(len(names)) if position not in used]


def _positions(names: Sequence[Hashable], role: str, wanted: Any) -> tuple[int, ...]:
    one = isinstance(wanted, tuple) and wanted in names  # a column of a MultiIndex
    positions = []
    for name in [wanted] if one else listed(wanted):
        if (position := find_column(names, name)) is None:
            raise no_such_column(names, name, role)
        positions.append(position)
    several = role in (*JOINABLE, "score", "status")
    if not positions or (len(positions) > 1 and not several):
        raise ResultsError(
            Keyword(role),
            f" takes one column{' or more' if several else ''}, but it names {len(positions)}.",
        )
    return tuple(dict.fromkeys(positions))
