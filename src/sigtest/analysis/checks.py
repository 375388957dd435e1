"""Checks of the options' values."""

from collections.abc import Mapping, Sized
from numbers import Integral
from typing import Any

import pandas as pd
from pandas.api.types import is_list_like

from sigtest.analysis.catalogue import BAYES_TESTS, OMNIBUS_TESTS, PAIR_TESTS
from sigtest.errors import Keyword, ResultsError, check_choice
from sigtest.options import DEFAULTS, Options, declared
from sigtest.phrases import shown
from sigtest.stats.arguments import is_flag, is_number

MOST_DRAWS = 10_000_000
_CHOICES = {name: option.choices for name, option in declared(Options).items() if option.choices}


def checked(given: Mapping[str, Any]) -> Options:
    """Every option with its value."""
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
