"""What an unused column says of the design: whether it tells rows apart, or groups the units."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from sigtest.columns.labels import Labels, count_distinct
from sigtest.columns.long import labels_in
from sigtest.columns.names import KEYS, Roles, candidacy, spelling, unused_columns, words_of
from sigtest.columns.status import failed_rows
from sigtest.columns.table import Table
from sigtest.stats.arrays import Bools

NEARLY_ALL = 0.9  # a few duplicated questions or mistyped labels do not change what a column is
KEYED = ("algorithm", *KEYS, "metric")

_ATTEMPTS = frozenset({"attempt", "attempts", "retry", "retries", "try", "tries", "restart"})
_FOLD_LABEL = re.compile(r"(?i)(split|fold)?\W?_?\d+(\.0)?|.*fold.*")


@dataclass(frozen=True)
class Reading:
    """A table with the roles that have been found so far."""

    table: Table
    roles: Roles
    by: tuple[int, ...] = ()  # the columns that split the analysis into parts

    def with_role(self, role: str, *columns: int) -> "Reading":
        return replace(self, roles=self.roles | {role: columns}) if columns else self

    @property
    def unused(self) -> list[int]:
        return [at for at in unused_columns(self.table.names, self.roles) if at not in self.by]

    def named_for(self, role: str) -> list[int]:
        """The unused columns whose names make them candidates for a role."""
        names = self.table.names
        unused = unused_columns(names, self.roles)
        return [at for at in unused if candidacy(names[at]).role == role]

    def candidates(self, role: str) -> list[int]:
        """The unused columns whose names and labels both fit a role."""
        named = [
            at
            for other in {role, "repeat"}
            for at in self.named_for(other)
            if self._role(at) == role
        ]
        return sorted(named)

    def _role(self, at: int) -> str | None:
        table, name = self.table, self.table.names[at]
        role, longer = candidacy(name)
        if not table.holds_labels(at) or (longer and table.holds_fractions(at)):
            return None
        labels = list(map(str, table.first_labels(at)))
        if role == "repeat" and all("fold" in label.casefold() for label in labels):
            return "fold"  # as caret's resamples are
        # A split may as well be "train" or "test".
        numbered = 2 * sum(map(bool, map(_FOLD_LABEL.fullmatch, labels))) > len(labels)
        return None if "split" in spelling(name) and role == "fold" and not numbered else role

    def labels(self, roles: Iterable[str]) -> list[Labels]:
        """The labels of the ``by`` columns, and of those of these roles that have a column."""
        columns = [self.roles[role] for role in roles if role in self.roles]
        return [labels_in(self.table, at) for at in columns] + list(map(self.table.labels, self.by))

    def count(self, roles: Iterable[str], *columns: int, rows: Bools | None = None) -> int:
        """How many combinations of labels these roles and columns have, within the parts."""
        labels = self.labels(roles) + list(map(self.table.labels, columns))
        if rows is None or rows.all():
            return count_distinct(labels, len(self.table))
        return count_distinct([column.take(rows) for column in labels], int(rows.sum()))

    def tells_apart(self, at: int) -> bool:
        """Whether a column differs between rows that share their key.

        A failed run may lack the label, and a failed fold or item may be retried with a new seed.
        """
        rows = ~failed_rows(self.table, self.roles)
        is_seed = candidacy(self.table.names[at]).role == "run"
        if not (is_seed and self.roles.keys() & {"fold", "item"}):
            rows |= self.table.labels(at).codes >= 0
        return self.count(KEYED, at, rows=rows) > self.count(KEYED, rows=rows)

    def rules_out_retries(self, at: int) -> bool:
        """Whether a column shows that failed rows belong to other experiments, such as epochs.

        It then differs within half of the keys or more, and its labels that failed on one key were
        completed on others.
        """
        table = self.table
        if not table.holds_labels(at) or _ATTEMPTS.intersection(words_of(table.names[at])):
            return False
        codes, failed = table.labels(at).codes, failed_rows(table, self.roles)
        completed = np.isin(codes, codes[~failed & (codes >= 0)])
        return self.tells_apart(at) and (
            self.count(KEYED, at, rows=completed) >= 1.5 * self.count(KEYED, rows=completed)
        )

    def groups(self, at: int, unit: str) -> bool:
        """Whether a column puts several of an algorithm's folds, runs or items into each group.

        Runs are an algorithm's own. Other units are shared, so all must group them alike.
        """
        if unit not in self.roles:
            return False
        rows = (self.table.labels(at).codes >= 0) & ~failed_rows(self.table, self.roles)
        outer = ("dataset", "metric") + (() if unit in ("dataset", "run") else ("repeat", "run"))
        scope = [role for role in outer if role != unit]
        own = ["algorithm", *scope]
        groups = self.count(own, at, rows=rows)
        units = self.count([*own, unit], rows=rows)
        if not self.count(own, rows=rows) < groups <= NEARLY_ALL * units:
            return False
        shared = [*scope, unit]
        agreement = self.count(shared, rows=rows) / self.count(shared, at, rows=rows)
        return unit == "run" or agreement >= (NEARLY_ALL if unit == "item" else 1)

    def follows_algorithm(self, at: int) -> bool:
        """Whether each algorithm has one label in a column."""
        rows = np.asarray(self.table.labels(at).codes >= 0)
        return self.count(["algorithm"], at, rows=rows) == self.count(["algorithm"], rows=rows)

    def groups_per_dataset(self, at: int) -> float:
        return self.count(["dataset"], at) / self.count(["dataset"])
