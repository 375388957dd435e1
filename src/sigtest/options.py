"""Every option, declared once: its type, default, help and flag.

Methods take these groups as ``**options``, so type checkers, ``help()`` and the command all read
the same declaration.
"""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Annotated, Any, NamedTuple, TypeAlias, TypedDict, get_type_hints

Amount: TypeAlias = float | Mapping[Any, float]
"""In the scores' own units: one for all, or one for each metric."""

Names: TypeAlias = Hashable | Sequence[Hashable]


class Option(NamedTuple):
    """What the docstrings and the command need to know of an option."""

    help: str
    kind: str  # the type, as a docstring gives it
    default: Any = None
    choices: tuple[str, ...] = ()
    parse: Callable[[str], Any] = str  # a flag's value from its text; ``bool`` makes it a switch
    repeats: bool = False  # a repeated flag makes a list
    metavar: str = ""  # what the flag takes, where its name and choices do not say


def _column(help: str, *, repeats: bool = False) -> Option:
    kind = "column name or list, optional" if repeats else "column name, optional"
    return Option(help, kind, repeats=repeats, metavar="COLUMN")


def _choice(help: str, *choices: str) -> Option:
    return Option(help, " or ".join(f'"{choice}"' for choice in choices), choices[0], choices)


class Columns(TypedDict, total=False):
    """The columns that are not called by their role. None ignores a column."""

    algorithm: Annotated[Names, _column("What is compared.", repeats=True)]
    dataset: Annotated[Names, _column("Independent problems, or benchmarks.", repeats=True)]
    repeat: Annotated[Hashable, _column("The round of a repeated cross-validation, or a sample.")]
    fold: Annotated[Hashable, _column("The fold within a dataset and repeat.")]
    run: Annotated[Hashable, _column("An independent run, such as a seed. Runs are not paired.")]
    item: Annotated[
        Names, _column("A question, example, query or subject of a test set.", repeats=True)
    ]
    cluster: Annotated[Hashable, _column("Items that belong together, as those of one passage.")]
    score: Annotated[
        Names, _column("The result; empty for a failed run. Several become metrics.", repeats=True)
    ]
    metric: Annotated[Hashable, _column("What the score measures. Metrics are analysed apart.")]
    status: Annotated[
        Names, _column("How each run ended. One that did not finish has failed.", repeats=True)
    ]


class Sizes(TypedDict, total=False):
    """The sizes of a split. Each is a number, or the name of a column that holds it."""

    n_train: Annotated[
        float | str | None,
        Option("The training size of one round. Only the ratio matters.", "number, optional"),
    ]
    n_test: Annotated[float | str | None, Option("The test size of one round.", "number, optional")]


def _optional(help: str, *choices: str) -> Option:
    return _choice(help, *choices)._replace(default=None)


class Axes(TypedDict, total=False):
    """What a wide table's axes are, where their names and labels do not say."""

    rows: Annotated[
        str | None,
        _optional(
            "What each row of a wide table is. In a long one, fold or run numbers each key's rows.",
            *("dataset", "fold", "run", "item", "algorithm"),
        ),
    ]
    columns: Annotated[
        str | None,
        _optional(
            "What each column of scores in a wide table is.",
            *("algorithm", "dataset", "fold", "repeat", "run"),
        ),
    ]
    where: Annotated[
        Mapping[Any, Any] | str | Sequence[str] | None,
        Option(
            "Keep the rows where COLUMN=VALUE, or COLUMN!=VALUE. Any value of one column will do.",
            "mapping, text or list, optional",
            repeats=True,
            metavar="COLUMN=VALUE",
        ),
    ]
    ignore: Annotated[Names, _column("Leave out this column.", repeats=True)]


class Layout(Axes, total=False):
    """The options that say how a file is laid out."""

    wide: Annotated[
        bool, Option("The scores are spread over several columns.", "bool", False, parse=bool)
    ]
    sheet: Annotated[
        str | int | None,
        Option("A workbook's sheet, by name or from 0.", "str or int, optional", metavar="NAME"),
    ]
    encoding: Annotated[
        str | None,
        Option(
            "A text file's encoding, such as cp1250. Unset: UTF-8, else cp1252.", "str, optional"
        ),
    ]
    decimal: Annotated[
        str | None, _optional("The decimal mark, where numbers could be read two ways.", ".", ",")
    ]


class WideOptions(Axes, Columns, total=False):
    pass


class ReadOptions(Layout, Columns, Sizes, total=False):
    pass


class ScoreOptions(Sizes, total=False):
    """The options that every method takes."""

    by: Annotated[Names, _column("Analyse each part of the results by itself.", repeats=True)]
    higher_better: Annotated[
        bool | Mapping[Any, bool] | None,
        Option(
            "Unset, it is read from the measure's name, and an unknown name is refused.",
            "bool, or mapping of metric to bool, optional",
            parse=bool,
        ),
    ]
    algorithms: Annotated[
        Sequence[Hashable] | None,
        Option("Keep only these algorithms, in this order.", "list, optional", repeats=True),
    ]
    fallback: Annotated[
        Hashable,
        Option("A failed or absent run takes this algorithm's score.", "algorithm, optional"),
    ]
    missing: Annotated[
        str,
        _choice(
            "Missing runs are left out, and auto also withholds a win that failures could undo. "
            "With worst, they take the worst score, on their key or of their own.",
            *("auto", "drop", "worst", "refuse"),
        ),
    ]
    across_metrics: Annotated[
        bool,
        Option(
            "Each dataset has its own metric, and all are analysed together.",
            "bool",
            False,
            parse=bool,
        ),
    ]
    normalize: Annotated[
        Any,
        Option(
            "Put datasets on one scale: relative to their typical score, from worst to best with "
            "minmax, or by a table of the scores that become 0 and 1. False: never.",
            '"relative", "minmax", DataFrame or False, optional',
        ),
    ]


class LevelOptions(ScoreOptions, total=False):
    significance_level: Annotated[
        float,
        Option("A result is significant where p is below this.", "float", 0.05, parse=float),
    ]


class TestOptions(LevelOptions, total=False):
    test: Annotated[
        str, Option("auto reads the design. An unknown name lists the others.", "str", "auto")
    ]


class OmnibusOptions(TestOptions, total=False):
    tie_correction: Annotated[
        bool,
        Option("Without it, rank tests are as the papers print them.", "bool", True, parse=bool),
    ]


class SamplingOptions(TestOptions, total=False):
    draws: Annotated[int, Option("The size of a Monte Carlo sample.", "int", 50_000, parse=int)]
    seed: Annotated[int, Option("The same seed gives the same numbers.", "int", 0, parse=int)]


class FamilyOptions(TestOptions, total=False):
    correction: Annotated[
        str,
        _choice(
            "For multiple comparisons. The last two need all pairs.",
            *("holm", "none", "bonferroni", "hochberg", "hommel", "holland", "finner", "li"),
            *("bh", "by", "shaffer", "bergmann_hommel"),
        ),
    ]
    family: Annotated[str, _choice("Correct within each part, or over all rows.", "each", "all")]


class PairOptions(FamilyOptions, SamplingOptions, total=False):
    interval: Annotated[
        str | None,
        Option(
            "Of the mean difference, or of the Hodges–Lehmann median; auto takes the median under "
            "Wilcoxon's test. Unset, rows give the mean, and reports and plots take auto.",
            '"mean", "median" or "auto", optional',
            choices=("mean", "median", "auto"),
        ),
    ]


class SidedOptions(PairOptions, total=False):
    alternative: Annotated[
        str, _choice("The claim about x − y, as in scipy.", "two-sided", "greater", "less")
    ]


class ReportOptions(PairOptions, OmnibusOptions, total=False):
    pass


class Options(ReportOptions, SidedOptions, total=False):
    """All the options of the analyses. Within an analysis, every one has a value."""


class Numbering(TypedDict, total=False):
    rows: Annotated[
        str | None,
        _optional("What the rows that share a key are. Folds are paired in order.", "fold", "run"),
    ]


class Settings(Columns, Numbering, Options, total=False):
    pass


class DescribeOptions(Columns, Sizes, total=False):
    by: Annotated[Names, _column("Analyse each part of the results by itself.", repeats=True)]


class Contents(TypedDict, total=False):
    """What a report shows."""

    baseline: Annotated[
        Hashable,
        Option("What each dataset's verdicts compare with.", "algorithm, optional"),
    ]
    focus: Annotated[
        Hashable, Option("Make the report about this algorithm.", "algorithm, optional")
    ]
    sections: Annotated[
        Sequence[str] | None,
        _optional(
            "Show only these sections.",
            *("summary", "method", "leaderboard", "ranking", "pairs", "matrix"),
            *("datasets", "diagram", "scores"),
        )._replace(repeats=True),
    ]
    digits: Annotated[int | None, Option("The decimals of a score.", "int, optional", parse=int)]


class Typesetting(TypedDict, total=False):
    """The options for saving a report as LaTeX."""

    label: Annotated[str | None, Option("The label of the LaTeX tables.", "str, optional")]
    width: Annotated[str | None, _optional("The width of the LaTeX tables.", "column", "page")]


def declared(group: Any) -> dict[str, Option]:
    """The options of a group, by name."""
    hints = get_type_hints(group, include_extras=True)
    return {name: hint.__metadata__[0] for name, hint in hints.items()}


ROLES = (*declared(Columns), *declared(Sizes))
DEFAULTS: Any = {name: option.default for name, option in declared(Options).items()}
