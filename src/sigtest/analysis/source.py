"""Where every call starts: a validated frame, its default options, and the options' checks."""

from collections.abc import Hashable, Mapping, Sized
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like

from sigtest.analysis.catalogue import BAYES_TESTS, OMNIBUS_TESTS, PAIR_TESTS, Tests, counterpart
from sigtest.columns.results import Results, check_results
from sigtest.columns.table import Table
from sigtest.errors import Keyword, ResultsError, check_choice
from sigtest.limits import MOST_DRAWS
from sigtest.options import DEFAULTS, Columns, Options, ScoreOptions, Sizes, declared
from sigtest.phrases import shown
from sigtest.scores.part import Part
from sigtest.scores.preparation import prepare_parts
from sigtest.stats.arguments import is_flag, is_number

_CHOICES = {name: option.choices for name, option in declared(Options).items() if option.choices}
_PREPARING = ScoreOptions.__annotations__.keys() - {"by"}


@dataclass(frozen=True)
class Source:
    """The frame is validated once. Its parts are prepared once for each value of ``by``."""

    results: Results
    columns: Mapping[str, Any]
    defaults: Mapping[str, Any]
    _prepared: dict[tuple[Hashable, ...], list[Part]] = field(default_factory=dict)

    def parts(self, given: Mapping[str, Any], tests: Tests) -> tuple[list[Part], Options]:
        """The parts for one call of a method that has these tests, and every option's value."""
        options = checked({**self.defaults, **given})
        if "test" in self.defaults and "test" not in given:
            options["test"] = counterpart(options["test"], tests)
        results = self.results.for_parts(options["by"])
        if _PREPARING & given.keys():
            return prepare_parts(results, options), options
        split_by = tuple(results.rows(options["by"]).parts)
        if split_by not in self._prepared:
            self._prepared[split_by] = prepare_parts(results, options)
        return self._prepared[split_by], options


def read_source(
    frame: pd.DataFrame, settings: Mapping[str, Any], earlier: Source | None = None
) -> Source:
    """``settings`` name columns and set default options, on top of any ``earlier`` ones."""
    columns, defaults = columns_and_defaults(settings, earlier)
    return Source(check_results(Table(frame), columns, defaults.get("by")), columns, defaults)


def columns_and_defaults(
    settings: Mapping[str, Any], earlier: Source | None
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Sort the settings into those that describe the table and the analyses' options."""
    columns = dict(earlier.columns) if earlier else {}
    defaults = dict(earlier.defaults) if earlier else {}
    for name, value in settings.items():
        size_column = name in Sizes.__annotations__ and (value is None or isinstance(value, str))
        if size_column or name in Columns.__annotations__ or name == "rows":
            columns[name] = value
            defaults.pop(name, None)
        elif isinstance(value, pd.DataFrame | list | dict):
            defaults[name] = value.copy()
        else:
            defaults[name] = value
    checked(defaults)
    return columns, defaults


def checked(given: Mapping[str, Any]) -> Options:
    """Check the options that were given, and add the defaults of the others."""
    for name, value in given.items():
        if value is not None or DEFAULTS[name] is not None:
            _check(name, value)
    options: Options = DEFAULTS | dict(given)
    return options


def _check(name: str, value: Any) -> None:
    choices: Any = _CHOICES.get(name)
    if name == "test":
        choices = dict.fromkeys(["auto", *PAIR_TESTS, *OMNIBUS_TESTS, *BAYES_TESTS])
    if choices:
        check_choice(name, value, choices)
    if demand := _unmet_demand(name, value):
        raise ResultsError(Keyword(name), f" must {demand}, not {shown(value)}.")


def _unmet_demand(name: str, value: Any) -> str | None:
    """What an option must do or be, if this value does not."""
    whole = isinstance(value, Integral)
    match name:
        case "significance_level" if not (is_number(value) and 0 < value < 1):
            return "lie strictly between 0 and 1"
        case "n_train" | "n_test" if not (is_number(value) and value > 0):
            return "be a positive number"
        case "draws" if not (whole and 1 <= value <= MOST_DRAWS):
            return f"be a whole number from 1 to {MOST_DRAWS:,}"
        case "seed" if not (whole and value >= 0):
            return "be a whole number from 0"
        case "tie_correction" | "across_metrics" if not is_flag(value):
            return "be True or False"
        case "higher_better":
            flags = value.values() if isinstance(value, Mapping) else [value]
            return None if all(map(is_flag, flags)) else "be True or False, for all or by metric"
        case "algorithms" if not (
            isinstance(value, Sized) and is_list_like(value, allow_sets=False) and len(value)
        ):
            return "be a list of algorithms"
        case "normalize" if not (isinstance(value, pd.DataFrame) or value is False):
            named = isinstance(value, str) and value in ("relative", "minmax")
            return None if named else 'be "relative", "minmax", False, or a table of two columns'
    return None
