"""One call's view of the results: the aligned scores together with the options."""

import inspect
import warnings
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pandas as pd

from sigtest.analysis.options import Options
from sigtest.data.alignment import Aligned, Splits, align
from sigtest.data.columns import find_column, no_such_column, plain
from sigtest.data.measures import deciding_name, direction_of
from sigtest.data.ratio import Design, read_design
from sigtest.data.results import Results
from sigtest.data.units import Units, find_units
from sigtest.errors import MissingResultsWarning, ResultsError
from sigtest.phrases import listing, shown
from sigtest.stats.arrays import Bools, Ints


@dataclass
class Source:
    """Checked results, which are aligned once for each way of splitting them."""

    results: Results
    _aligned: dict[Splits, Aligned] = field(default_factory=dict)
    _units: dict[Splits, Units] = field(default_factory=dict)

    def aligned(self, splits: Splits) -> Aligned:
        if splits not in self._aligned:
            self._aligned[splits] = align(self.results, splits)
        return self._aligned[splits]

    def units(self, splits: Splits) -> Units:
        if splits not in self._units:
            self._units[splits] = find_units(self.aligned(splits))
        return self._units[splits]

    def splits(self, by: Any) -> Splits:
        """The metric, then the ``by`` columns. A role's name stands for its column."""
        names, roles = self.results.names, self.results.roles
        found: dict[int, Hashable] = {roles["metric"]: "metric"} if "metric" in roles else {}
        listed = pd.api.types.is_list_like(by)
        for name in [] if by is None else by if listed else [by]:
            position = find_column(names, name)
            position = roles.get(plain(name)) if position is None else position
            if position is None:
                raise no_such_column(names, name, "by")
            if position in (roles["algorithm"], roles["score"]):
                raise ResultsError(
                    f'by="{name}" would leave nothing to compare within a part. Split by the '
                    "dataset, or by a column that describes the experiment."
                )
            if position not in found and name in found.values():
                raise _name_taken(name)
            found.setdefault(position, name)
        return tuple((name, position) for position, name in found.items())


@dataclass
class Study:
    source: Source
    options: Options
    splits: Splits
    test_is_default: bool = False  # set for every method, so one that lacks it may pick its own
    warned: bool = False

    @cached_property
    def aligned(self) -> Aligned:
        return self.source.aligned(self.splits)

    @cached_property
    def units(self) -> Units:
        return self.source.units(self.splits)

    @cached_property
    def design(self) -> Design:
        """That of each part's first dataset, which is the one that counts where folds are units."""
        found = read_design(self.aligned, self.options.n_train, self.options.n_test)
        return Design._make(values[self.units.block] for values in found)

    @cached_property
    def metrics(self) -> list[Hashable]:
        """Each part's metric; the score column's name where the frame has none."""
        if "metric" in self.source.results.roles:
            return list(self.aligned.parts["metric"])
        return [self.source.results.score_name] * len(self.aligned.entrants)

    @cached_property
    def measures(self) -> list[Hashable]:
        """The name that says which way each part's scores point."""
        score = self.source.results.score_name
        names = {metric: deciding_name(score, metric) for metric in set(self.metrics)}
        return [names[metric] for metric in self.metrics]

    @cached_property
    def higher_better(self) -> Bools:
        given = self.per_metric("higher_better", self.options.higher_better)
        by_name = {name: direction_of(name) is not False for name in set(self.measures)}
        pairs = zip(given, self.measures, strict=True)
        return np.array([by_name[name] if flag is None else flag for flag, name in pairs], bool)

    def per_metric(self, keyword: str, value: Any) -> list[Any]:
        """An option that may map metrics to values, for each part; None where it is silent."""
        if not isinstance(value, Mapping):
            return [value] * len(self.metrics)
        fallback = value.get(self.source.results.score_name)
        found = [value.get(metric, fallback) for metric in self.metrics]
        unknown = [name for name in value if name not in self.metrics]
        if unknown and any(entry is None for entry in found):
            raise ResultsError(
                f"{keyword}= names {listing(unknown)}, but the metrics are "
                f"{listing(dict.fromkeys(self.metrics), 12)}. Use those names."
            )
        return found

    def frame(self, part: Ints, columns: Mapping[str, Any]) -> pd.DataFrame:
        """Result rows, led by the labels of their parts."""
        named = {**self.part_labels(part, taken=columns), **columns}
        frame = pd.DataFrame(dict(enumerate(named.values())), pd.RangeIndex(len(part)), copy=False)
        frame.columns = _header(*named).view()
        return frame

    def part_labels(self, part: Ints, taken: Any = ()) -> "dict[Any, pd.Index[Any]]":
        for name in self.aligned.parts:
            if name in taken:
                raise _name_taken(name)
        return {name: labels.take(part) for name, labels in self.aligned.parts.items()}

    def where(self, part: int) -> str:
        """' in metric 'auc'', for a message about one part."""
        labels = [f"{name} {shown(values[part])}" for name, values in self.aligned.parts.items()]
        return f" in {', '.join(labels)}" if labels else ""

    def warn_of_gaps(self, part: Ints, slots: Ints) -> None:
        """Warn, once a call, that these slots of these parts lack runs."""
        if self.warned:
            return
        self.warned = True
        aligned = self.aligned
        entries = (aligned.first_entry[part] + slots)[slots >= 0]
        lacking = aligned.algorithms.take(np.unique(aligned.entry_algorithm[entries]))
        message = (
            f"Some runs failed or are absent{f' for {listing(lacking)}' if len(lacking) else ''}. "
            "Each comparison uses only the scores that have a partner. "
            "See coverage() for the runs of each algorithm."
        )
        warnings.warn(message, MissingResultsWarning, stacklevel=_callers_level())


@lru_cache(maxsize=64, typed=True)
def _header(*names: Hashable) -> "pd.Index[Any]":
    """Making an Index of text takes as long as testing an everyday table."""
    return pd.Index(names, tupleize_cols=False)


def _name_taken(name: Hashable) -> ResultsError:
    return ResultsError(f'by="{name}" has the name of a column of the result. Rename that column.')


def _callers_level() -> int:
    """The stack level of the user's own line, which is where a warning should point."""
    frame, level = inspect.currentframe(), 0
    while frame and frame.f_globals.get("__name__", "").startswith(("sigtest.", "functools")):
        frame, level = frame.f_back, level + 1
    return level
