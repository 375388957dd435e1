"""The options that each method takes, spelled out for type checkers, completion and help()."""

import inspect
import textwrap
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import wraps
from typing import Any, ParamSpec, TypedDict, TypeVar, get_args

from sigtest.analysis.options import Options
from sigtest.data.columns import LabelColumns
from sigtest.phrases import suggestion

_P = ParamSpec("_P")
_R = TypeVar("_R")


class PartOptions(TypedDict, total=False):
    by: Hashable | Sequence[Hashable] | None


class TestOptions(PartOptions, total=False):
    test: str
    significance_level: float
    higher_better: bool | Mapping[Any, bool] | None
    n_train: float | None
    n_test: float | None


class OmnibusOptions(TestOptions, total=False):
    tie_correction: bool


class SamplingOptions(TestOptions, total=False):
    draws: int
    seed: int


class FamilyOptions(TestOptions, total=False):
    correction: str
    family: str


class PairOptions(FamilyOptions, SamplingOptions, total=False):
    pass


class ReportOptions(PairOptions, OmnibusOptions, total=False):
    pass


class Settings(LabelColumns, PartOptions, total=False):
    test: str
    significance_level: float
    higher_better: bool | Mapping[Any, bool] | None
    n_train: float | str | None
    n_test: float | str | None
    correction: str
    family: str
    draws: int
    seed: int
    tie_correction: bool


_COLUMN = "column name, optional"
HELP = {
    "algorithm": (_COLUMN, "What is compared."),
    "dataset": (_COLUMN, "Independent problems, or the items of a benchmark."),
    "repeat": (_COLUMN, "The run of a repeated cross-validation, or the seed."),
    "fold": (_COLUMN, "The fold within a dataset and repeat."),
    "score": (_COLUMN, "The result of a run. An empty score is a failed run."),
    "metric": (_COLUMN, "What the score measures. Metrics are always analysed apart."),
    "test": (
        "str",
        '"auto" reads the design: folds of one dataset, 2 to 5 datasets, or more. An unknown name '
        "lists the others.",
    ),
    "correction": (
        "str",
        'For multiple comparisons: "holm", "none", "bonferroni", "hochberg", "hommel", "holland", '
        '"finner", "li", "bh" or "by"; for all pairs also "shaffer" or "bergmann_hommel".',
    ),
    "significance_level": ("float", "A result is significant where its p-value is below this."),
    "higher_better": (
        "bool, or mapping of metric to bool, optional",
        "Unset, it is False for names such as rmse, logloss or error_rate, and else True.",
    ),
    "by": ("column name or list, optional", "Analyse each part of the results by itself."),
    "family": ("str", 'Correct within "each" part, or over "all" rows.'),
    "n_train": ("number, optional", "The training size of one round. Only the ratio matters."),
    "n_test": ("number, optional", "The test size of one round."),
    "tie_correction": ("bool", "False gives the rank tests as the papers print them."),
    "draws": ("int", "The size of a Monte Carlo sample."),
    "seed": ("int", "The same seed gives the same numbers."),
}


def with_keywords(method: Callable[_P, _R]) -> Callable[_P, _R]:
    """Show the keys of a method's ``**options`` as its own keywords, and refuse any other."""
    signature = inspect.signature(method)
    *named, options = signature.parameters.values()
    hints = get_args(options.annotation)[0].__annotations__
    keywords = [
        inspect.Parameter(name, options.KEYWORD_ONLY, default=getattr(Options, name, name))
        for name in HELP
        if name in hints
    ]
    known = [parameter.name for parameter in [*named[1:], *keywords]]

    @wraps(method)
    def checked(*args: _P.args, **kwargs: _P.kwargs) -> _R:
        for name in kwargs:
            if name not in known:
                column = name in LabelColumns.__annotations__
                hint = f" Name columns first: results.sigtest({name}=…)." if column else ""
                raise TypeError(
                    f"{method.__name__}() has no keyword "
                    f"{name!r}.{hint or suggestion(name, known)} "
                    f"It takes: {', '.join(known)}."
                )
        return method(*args, **kwargs)

    checked.__signature__ = signature.replace(parameters=[*named, *keywords])  # type: ignore[attr-defined]
    entries = "\n".join(_entry(keyword.name) for keyword in keywords)
    checked.__doc__ = inspect.cleandoc(method.__doc__ or "").replace("**options", entries)
    return checked


def _entry(name: str) -> str:
    kind, meaning = HELP[name]
    return f"{name} : {kind}\n" + textwrap.indent(textwrap.fill(meaning, 84), "    ")
