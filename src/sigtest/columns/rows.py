"""The validated scores as long arrays, a row for each score, with its part and its key."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from sigtest.columns.labels import Labels, combine, examples_of
from sigtest.phrases import shown
from sigtest.stats.arrays import Bools, Floats, Ints
from sigtest.stats.tolerance import tolerance_of

KEY_ORDER = ("dataset", "cluster", "item", "run", "repeat", "fold")


@dataclass(frozen=True)
class Rows:
    """Scores with their labels. No label is empty, and no two rows share their part and keys."""

    parts: dict[Hashable, Labels]  # "metric", if there is one, and then each ``by`` column
    keys: dict[str, Labels]  # algorithm, and any of dataset, repeat, fold, run, cluster and item
    splitting: frozenset[str]  # the keys that ``by`` also splits on, as in by="dataset"
    scores: Floats  # NaN for a failed run
    sizes: dict[str, Floats]  # n_train and n_test, where they are columns
    origin: Ints  # each row's position in the user's frame
    tolerance: Floats | None = None  # set where the scores were averaged or rescaled
    filled: Bools | None = None  # the missing runs that have been given a score
    failed: Bools | None = None  # those of them that took the worst score, and not a fallback's

    def take(self, rows: Ints | Bools | slice) -> "Rows":
        return replace(
            self,
            parts={name: at.take(rows) for name, at in self.parts.items()},
            keys={role: at.take(rows) for role, at in self.keys.items()},
            scores=self.scores[rows],
            sizes={role: values[rows] for role, values in self.sizes.items()},
            origin=self.origin[rows],
            tolerance=None if self.tolerance is None else self.tolerance[rows],
            filled=None if self.filled is None else self.filled[rows],
            failed=None if self.failed is None else self.failed[rows],
        )

    def tolerance_at(self, precision: float) -> Floats:
        return tolerance_of(self.scores, precision) if self.tolerance is None else self.tolerance

    def codes(self, *roles: str) -> list[tuple[Ints, int]]:
        """The codes of the parts and then of these roles, as ``combine`` takes them."""
        keys = [self.keys[role] for role in roles if role in self.keys.keys() - self.splitting]
        return [(labels.codes, labels.size) for labels in [*self.parts.values(), *keys]]

    def numbered(self, *roles: str) -> tuple[Ints, int]:
        """Group the rows by part and these roles. Gives each row's group, and their number."""
        return combine(self.codes(*roles), len(self.scores))

    def order(self) -> Ints:
        """The positions that sort the rows by key, so that no sum depends on the frame's order."""
        return examples_of(*self.numbered("algorithm", *KEY_ORDER))

    def in_order(self) -> "Rows":
        return self.take(self.order())

    def with_keys(self, **keys: Labels | None) -> "Rows":
        """These rows with other labels in some roles. None takes a role away."""
        merged = {**self.keys, **keys}
        return replace(self, keys={role: at for role, at in merged.items() if at is not None})

    def part_labels(self, rows: Ints) -> "dict[Hashable, pd.Index[Any]]":
        return {name: labels.of(labels.codes[rows]) for name, labels in self.parts.items()}

    def label(self, role: str, row: int) -> str:
        """A row's label in one role, as a message quotes it."""
        labels = self.keys[role]
        return shown(labels.of(labels.codes[[row]])[0])
