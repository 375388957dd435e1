"""What a column's name says of its role."""

import re
import unicodedata
from collections.abc import Hashable, Mapping, Sequence
from typing import Any, TypeAlias

import pandas as pd

from sigtest.columns.measures import direction_of
from sigtest.errors import Keyword, ResultsError
from sigtest.options import ROLES
from sigtest.phrases import listing, shown, suggestion

KEYS = ("dataset", "repeat", "fold", "run", "item")
LABELS = ("algorithm", *KEYS, "cluster", "metric")
SIZES = ("n_train", "n_test")
IF_NEEDED = (
    "run",
    "item",
    "cluster",
)  # such names are too common to take their role in every frame
JOINABLE = ("algorithm", "dataset", "item")  # roles that several columns can fill together

OTHER_NAMES = {
    "algorithm": "model method learner classifier regressor estimator framework pipeline agent "
    "algo alg approach system forecaster",
    "dataset": "data_set data task benchmark env environment game problem",
    "repeat": "repetition rep",
    "fold": "cv_fold kfold k_fold split resample",
    "run": "seed random_seed random_state",
    "item": "question doc_id example query qid instance_id sample_id problem_id prompt_id",
    "score": "test_score value result metric_value",
    "metric": "measure scorer scoring eval_metric evaluation_metric metric_type main_metric "
    "primary_metric",
}
_ROLE_OF = {role: role for role in ROLES} | {
    name: role for role, names in OTHER_NAMES.items() for name in names.split()
}
_SUFFIX = re.compile(r"_(name|id|idx|index|number|num|no)$")

Roles: TypeAlias = dict[str, tuple[int, ...]]
"""The positions of each role's columns."""


def plain(name: object) -> str:
    """A column's name without its case, Unicode form and stray spaces."""
    return unicodedata.normalize("NFC", " ".join(str(name).split()).casefold())


def words_of(name: Hashable) -> list[str]:
    """Split a name into words, so that ``params.ModelName`` gives params, model and name."""
    return re.findall(r"[^\W_]+", plain(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))))


def role_of(name: Hashable) -> str | None:
    """The role that a column of this name would take where the frame needs it."""
    spelling = "_".join(words_of(name))
    if spelling in ("run_id", "run_name"):  # a tracker's name for each of its rows
        return None
    role = _ROLE_OF.get(spelling) or _ROLE_OF.get(_SUFFIX.sub("", spelling))
    return "score" if role is None and direction_of(name) is not None else role


def listed(names: Any) -> list[Hashable]:
    """The value of an option that takes one column or several, as a list."""
    if names is None:
        return []
    return list(names) if pd.api.types.is_list_like(names) else [names]


def find_column(names: Sequence[Hashable], wanted: Hashable) -> int | None:
    """The position of a column that the user has named. Its exact spelling wins over others."""
    spelling = plain(wanted)
    alike = [i for i, name in enumerate(names) if plain(name) == spelling]
    exact = [i for i in alike if names[i] == wanted]
    return _only(names, exact or alike, wanted)


def _only(names: Sequence[Hashable], positions: list[int], wanted: Hashable) -> int | None:
    if len(positions) > 1:
        raise ResultsError(
            f"{len(positions)} columns could be {shown(wanted)}: "
            f"{listing(names[i] for i in positions)}. Rename or drop all but one."
        )
    return positions[0] if positions else None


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
    spellings, free = [plain(name) for name in names], unused_columns(names, roles)
    for role in ROLES:
        if role in spellings and role not in named and role not in IF_NEEDED:
            own = _only(names, [i for i, name in enumerate(spellings) if name == role], role)
            if own is not None and own in free:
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
    several = role in (*JOINABLE, "score")
    if not positions or (len(positions) > 1 and not several):
        raise ResultsError(
            Keyword(role),
            f" takes one column{' or more' if several else ''}, but it names {len(positions)}.",
        )
    return tuple(dict.fromkeys(positions))
