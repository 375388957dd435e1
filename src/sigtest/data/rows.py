"""Results whose every row has its place: what validation hands to preparation and alignment."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from sigtest.data.labels import Labels
from sigtest.stats.arrays import Bools, Floats, Ints


@dataclass(frozen=True)
class Rows:
    """No label is empty, and no two rows share their part and keys."""

    parts: dict[Hashable, Labels]  # "metric", if there is one, and then each ``by`` column
    keys: dict[str, Labels]  # algorithm, and any of dataset, repeat, fold, run, cluster and item
    splitting: frozenset[str]  # the keys whose column is one of the parts' too
    scores: Floats  # NaN for a failed run
    sizes: dict[str, Floats]  # n_train and n_test, where they are columns
    origin: Ints  # each row's position in ``Results.frame``

    def take(self, rows: Ints | Bools) -> "Rows":
        return replace(
            self,
            parts={name: at._replace(codes=at.codes[rows]) for name, at in self.parts.items()},
            keys={role: at._replace(codes=at.codes[rows]) for role, at in self.keys.items()},
            scores=self.scores[rows],
            sizes={role: values[rows] for role, values in self.sizes.items()},
            origin=self.origin[rows],
        )
