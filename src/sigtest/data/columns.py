"""Which column plays which role."""

from collections.abc import Hashable, Mapping, Sequence
from typing import TypedDict

import pandas as pd

from sigtest.data.measures import metric_after_renaming
from sigtest.errors import ResultsError
from sigtest.phrases import listing, shown, suggestion

KEYS = ("dataset", "repeat", "fold")
LABELS = ("algorithm", *KEYS, "metric")
SIZES = ("n_train", "n_test")
ROLES = ("algorithm", *KEYS, "score", "metric", *SIZES)


class LabelColumns(TypedDict, total=False):
    """Names of the columns that are not called by their role. None ignores a column."""

    algorithm: Hashable
    dataset: Hashable
    repeat: Hashable
    fold: Hashable
    score: Hashable
    metric: Hashable


class Columns(LabelColumns, total=False):
    n_train: Hashable
    n_test: Hashable


def plain(name: object) -> str:
    """A column's name without its case and stray spaces."""
    return " ".join(str(name).split()).casefold()


def find_column(names: Sequence[Hashable], wanted: Hashable) -> int | None:
    """The position of a column that the user has named. Its exact spelling wins over others."""
    key = plain(wanted)
    found = [i for i, name in enumerate(names) if plain(name) == key]
    if len(found) > 1:
        found = [i for i in found if names[i] == wanted] or found
    return _only(names, found, wanted)


def _only(names: Sequence[Hashable], found: list[int], wanted: Hashable) -> int | None:
    if len(found) > 1:
        raise ResultsError(
            f"{len(found)} columns could be {shown(wanted)}: {listing(names[i] for i in found)}. "
            "Rename or drop all but one."
        )
    return found[0] if found else None


def no_such_column(names: Sequence[Hashable], wanted: Hashable, keyword: str) -> ResultsError:
    return ResultsError(
        f"There is no column {shown(wanted)}, which {keyword}= names.{suggestion(wanted, names)} "
        f"The columns are {listing(names, 12)}."
    )


def check_role_names(named: Mapping[str, Hashable]) -> None:
    if unknown := [role for role in named if role not in ROLES]:
        raise TypeError(f"Unknown keyword {listing(unknown)}. Columns are: {', '.join(ROLES)}.")


def find_roles(names: Sequence[Hashable], named: Mapping[str, Hashable]) -> dict[str, int]:
    """The position of the column in each role that has one."""
    roles: dict[str, int] = {}
    for role, wanted in named.items():
        if wanted is None:
            continue
        if (position := find_column(names, wanted)) is None:
            raise no_such_column(names, wanted, role)
        if position in roles.values():
            raise ResultsError(f"The column {shown(wanted)} is named for two roles. Give it one.")
        roles[role] = position
    spellings = [plain(name) for name in names]
    for role in ROLES:
        if role in spellings and role not in named:
            position = _only(names, [i for i, name in enumerate(spellings) if name == role], role)
            if position is not None and position not in roles.values():
                roles[role] = position
    return {role: roles[role] for role in ROLES if role in roles}


def with_standard_names(frame: pd.DataFrame, roles: Mapping[str, int]) -> pd.DataFrame:
    """The role columns under their standard names, then the others, on a fresh index."""
    names = frame.columns.tolist()
    others = [i for i in range(len(names)) if i not in roles.values()]
    renamed = frame.iloc[:, [*roles.values(), *others]].reset_index(drop=True)
    # A column that was passed over must not take up its role again under the standard names.
    kept = [f"{names[i]}_unused" if plain(names[i]) in ROLES else names[i] for i in others]
    renamed.columns = pd.Index([*roles, *kept])

    score = str(names[roles["score"]]).strip()
    if plain(score) != "score":
        metric = metric_after_renaming(score, renamed.pop("metric") if "metric" in roles else None)
        renamed.insert(list(roles).index("score") + 1, "metric", metric)
    return renamed
