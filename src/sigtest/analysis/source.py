"""A frame with its named columns and default options: where every study starts."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from sigtest.analysis.catalogue import PAIRS, Menu
from sigtest.analysis.checks import checked
from sigtest.analysis.study import Study
from sigtest.columns.results import Results, check_results
from sigtest.data.experiment import Experiment, read_experiment
from sigtest.options import Columns, ScoreOptions, Sizes

_PREPARING = ScoreOptions.__annotations__.keys() - {"by"}


@dataclass(frozen=True)
class Source:
    """The frame is checked once, and aligned once for each way of splitting it."""

    results: Results
    columns: Mapping[str, Any]
    defaults: Mapping[str, Any]
    _experiments: dict[tuple[Hashable, ...], Experiment] = field(default_factory=dict)

    def study(self, given: Mapping[str, Any], menu: Menu = PAIRS) -> Study:
        default_test = menu.meaning(self.defaults.get("test", "auto"))
        options = checked({**self.defaults, "test": default_test, **given})
        if _PREPARING & given.keys():
            return Study(read_experiment(self.results, options), options)
        parts = tuple(self.results.rows(options["by"]).parts)
        if parts not in self._experiments:
            self._experiments[parts] = read_experiment(self.results, options)
        return Study(self._experiments[parts], options)


def read_source(
    frame: pd.DataFrame, settings: Mapping[str, Any], earlier: Source | None = None
) -> Source:
    """``settings`` name columns and set defaults, on top of any ``earlier`` ones."""
    columns, defaults = (
        ({}, {}) if earlier is None else (dict(earlier.columns), dict(earlier.defaults))
    )
    for name, value in settings.items():
        column = name in Sizes.__annotations__ and (value is None or isinstance(value, str))
        if column or name in Columns.__annotations__:
            columns[name] = value
            defaults.pop(name, None)
        else:
            defaults[name] = (
                value.copy() if isinstance(value, pd.DataFrame | list | dict) else value
            )
    checked(defaults)
    return Source(check_results(frame, columns), columns, defaults)
