"""One call's experiment and options, and the frames that it gives."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from sigtest.data.experiment import Experiment
from sigtest.data.preparation import code_of
from sigtest.errors import Keyword, ResultsError
from sigtest.options import Amount, Options
from sigtest.phrases import shown
from sigtest.stats.arguments import is_number
from sigtest.stats.arrays import Floats, Ints


@dataclass(frozen=True)
class Study:
    experiment: Experiment
    options: Options

    @property
    def level(self) -> float:
        return self.options["significance_level"]

    def asking(self, **options: Any) -> "Study":
        """The same scores, with other options of testing."""
        changed: Any = {**self.options, **options}
        return replace(self, options=changed)

    def code_of(self, algorithm: Hashable) -> int:
        return code_of(self.experiment.algorithms, algorithm)

    def amounts(self, keyword: str, value: Amount, *, zero_allowed: bool = False) -> Floats:
        """A rope, margin or difference for each part."""
        measured = self.experiment.measured
        amounts = measured.per_metric(keyword, value)
        for amount, name in zip(amounts, measured.names, strict=True):
            if not is_number(amount) or amount < 0 or (amount == 0 and not zero_allowed):
                where = f" for {shown(name)}" if isinstance(value, Mapping) else ""
                raise ResultsError(
                    Keyword(keyword),
                    f" must be a number {'from' if zero_allowed else 'above'} 0 in the scores' "
                    f"own units, such as 0.01, not {shown(amount)}{where}.",
                )
        return np.array(amounts, dtype=np.float64)

    def frame(self, part: Ints, columns: Mapping[str, Any]) -> pd.DataFrame:
        """Rows led by the labels of their parts, and indexed by their numbers."""
        named = {**self.part_labels(part, taken=columns), **columns}
        frame = pd.DataFrame(dict(enumerate(named.values())), pd.Index(part), copy=False)
        frame.columns = pd.Index(list(named), tupleize_cols=False)
        return frame

    def index(self, part: Ints, inner: "Mapping[str, pd.Index[Any]]") -> "pd.Index[Any]":
        """An index of the parts' labels, then the inner ones."""
        levels = {**self.part_labels(part, taken=inner), **inner}
        if len(levels) > 1:
            return pd.MultiIndex.from_arrays(list(levels.values()), names=list(levels))
        [(name, labels)] = levels.items()
        return labels.rename(name)

    def part_labels(self, part: Ints, taken: Any = ()) -> "dict[Any, pd.Index[Any]]":
        labels = self.experiment.measured.labels
        for name in labels:
            if name in taken:
                raise ResultsError(
                    Keyword("by", name),
                    " has the name of a column of the result. Rename that column.",
                )
        return {name: values.take(part) for name, values in labels.items()}
