"""``df.sigtest.style`` and ``df.sigtest.plot``: signatures, docstrings and delegation."""

import os
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypedDict, Unpack

import numpy as np
from pandas.api.types import is_list_like

from sigtest.analysis.catalogue import BAYES_TESTS, PAIR_TESTS, Tests
from sigtest.analysis.findings import Findings, describe, findings, table_findings
from sigtest.analysis.leaderboards.leaderboard import leaderboard
from sigtest.analysis.leaderboards.profile import profile
from sigtest.analysis.no_answer import refuse_or_warn
from sigtest.analysis.pairs.bayes import posterior
from sigtest.analysis.pairs.comparisons import paired, versus
from sigtest.analysis.pairs.selection import one_pair
from sigtest.analysis.result_rows import part_labels
from sigtest.analysis.tables import scores_of_pair
from sigtest.errors import Keyword, ResultsError
from sigtest.keywords import with_keywords
from sigtest.options import (
    Amount,
    LevelOptions,
    Names,
    Option,
    Options,
    PairOptions,
    SamplingOptions,
    declared,
)
from sigtest.phrases import listing
from sigtest.scores.part import Part

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas.io.formats.style import Styler

    from sigtest.plots.canvas import Canvas


class Prepare(Protocol):
    """The accessor's way from the options of a call to the parts and every option's value."""

    def __call__(
        self, given: Mapping[str, Any], tests: Tests = ...
    ) -> tuple[list[Part], Options]: ...


class Styles:
    """Tables for notebooks, as pandas Stylers."""

    def __init__(self, prepare: Prepare) -> None:
        self._prepare = prepare

    @with_keywords
    def matrix(self, **options: Unpack[PairOptions]) -> "Styler":
        """All pairs, best first: the mean difference, wins/ties/losses and the adjusted p.

        Parameters
        ----------
        **options

        Examples
        --------
        >>> import sigtest
        >>> "▲" in sigtest.load_example().sigtest.style.matrix().to_html()
        True
        """
        from sigtest.report import styles

        return styles.matrix(findings(*self._prepare(options), wanted=()))

    @with_keywords
    def table(self, baseline: Hashable, **options: Unpack[PairOptions]) -> "Styler":
        """Mean ± sd on each dataset, with the best in bold and verdicts against a baseline.

        Parameters
        ----------
        baseline : algorithm
        **options

        Examples
        --------
        >>> import sigtest
        >>> "Mean rank" in sigtest.load_example().sigtest.style.table("rf").to_html()
        True
        """
        from sigtest.report import styles

        parts, settings = self._prepare(options)
        return styles.table(table_findings(parts, baseline, settings))


class FigureOptions(TypedDict, total=False):
    """Those of every plot."""

    width: Annotated[
        float | None,
        Option("In inches, such as 3.25 for a paper's column.", "float, optional"),
    ]
    caption: Annotated[bool, Option("Name the test, and say how to read the plot.", "bool", True)]
    path: Annotated[
        str | os.PathLike[str] | None,
        Option("Save the figure there, as .pdf, .png or .svg.", "path, optional"),
    ]


class PairPlotOptions(FigureOptions, PairOptions, total=False):
    pass


class PosteriorPlotOptions(FigureOptions, SamplingOptions, total=False):
    pass


class BoardPlotOptions(FigureOptions, LevelOptions, total=False):
    pass


class Plots:
    """Plots of one part. Each returns its matplotlib Axes, and draws on ``ax`` if given one."""

    def __init__(self, prepare: Prepare) -> None:
        self._prepare = prepare

    @contextmanager
    def _drawing(
        self, ax: "Axes | None", options: Mapping[str, Any], tests: Tests = PAIR_TESTS
    ) -> Iterator[tuple["Canvas", Part, Options]]:
        from sigtest.plots.canvas import drawing

        rest = dict(options)
        figure = {name: rest.pop(name) for name in declared(FigureOptions) if name in rest}
        with drawing(ax, **figure) as canvas:
            parts, settings = self._prepare(rest, tests)
            yield canvas, _only_part(parts), settings

    @with_keywords
    def critical_difference(
        self, *, ax: "Axes | None" = None, **options: Unpack[PairPlotOptions]
    ) -> "Axes":
        """Mean ranks, with a bar over each run of algorithms within which no pair differs.

        Parameters
        ----------
        ax : matplotlib Axes, optional
        **options

        Examples
        --------
        >>> import sigtest
        >>> ax = sigtest.load_example().sigtest.plot.critical_difference(test="nemenyi")
        """
        from sigtest.plots.critical_difference import draw

        with self._drawing(ax, options) as (canvas, part, settings):
            return draw(canvas, _verdicts(part, settings))

    @with_keywords
    def matrix(
        self,
        *,
        rows: Names = None,
        columns: Names = None,
        ax: "Axes | None" = None,
        **options: Unpack[PairPlotOptions],
    ) -> "Axes":
        """The verdict of every pair, best first, and each algorithm's mean.

        Parameters
        ----------
        rows, columns : algorithm or list, optional
            Show only these, in this order. The correction is still over all pairs.
        ax : matplotlib Axes, optional
        **options

        Examples
        --------
        >>> import sigtest
        >>> ax = sigtest.load_example().sigtest.plot.matrix(rows=["rf", "svm"], width=6.75)
        """
        from sigtest.plots.matrix import draw

        with self._drawing(ax, options) as (canvas, part, settings):
            chosen = _algorithms(part, "rows", rows), _algorithms(part, "columns", columns)
            return draw(canvas, _verdicts(part, settings), *chosen)

    @with_keywords
    def forest(
        self, baseline: Hashable, *, ax: "Axes | None" = None, **options: Unpack[PairPlotOptions]
    ) -> "Axes":
        """Each algorithm's difference from a baseline, with its interval and verdict.

        Parameters
        ----------
        baseline : algorithm
        ax : matplotlib Axes, optional
        **options

        Examples
        --------
        >>> import sigtest
        >>> ax = sigtest.load_example().sigtest.plot.forest("rf")
        """
        from sigtest.plots.forest import draw

        with self._drawing(ax, options) as (canvas, part, settings):
            settings = settings | {
                "interval": settings["interval"] or "auto",
                "alternative": "two-sided",
            }
            [rows] = versus([part], baseline, settings).by_part()
            return draw(canvas, rows, describe(part, settings))

    @with_keywords
    def scatter(
        self,
        x: Hashable,
        y: Hashable,
        *,
        ax: "Axes | None" = None,
        **options: Unpack[PairPlotOptions],
    ) -> "Axes":
        """Two algorithms' scores, a point for each dataset, fold, item or run.

        Parameters
        ----------
        x, y : algorithm
        ax : matplotlib Axes, optional
        **options

        Examples
        --------
        >>> import sigtest
        >>> ax = sigtest.load_example().sigtest.plot.scatter("rf", "svm")
        """
        from sigtest.plots.scatter import draw

        with self._drawing(ax, options) as (canvas, part, settings):
            [row] = paired([part], x, y, settings | {"alternative": "two-sided"}).by_part()
            return draw(canvas, scores_of_pair(part, x, y), row, describe(part, settings))

    @with_keywords
    def posterior(
        self,
        x: Hashable,
        y: Hashable,
        *,
        rope: Amount,
        ax: "Axes | None" = None,
        **options: Unpack[PosteriorPlotOptions],
    ) -> "Axes":
        """The posterior behind ``bayes``: a density for a t-test, and else a triangle of draws.

        Parameters
        ----------
        x, y : algorithm
        rope : float
            The largest difference that does not matter, in the scores' own units.
        ax : matplotlib Axes, optional
        **options

        Examples
        --------
        >>> import sigtest
        >>> ax = sigtest.load_example().sigtest.plot.posterior("rf", "svm", rope=0.01)
        """
        from sigtest.plots.posterior import draw

        with self._drawing(ax, options, BAYES_TESTS) as (canvas, part, settings):
            pairs = one_pair([part], x, y, settings)
            found = posterior(pairs, rope, settings)
            refuse_or_warn(found.rows, [part], settings, pairs.named_pair)
            return draw(canvas, found, describe(part, settings))

    @with_keywords
    def leaderboard(
        self,
        aggregate: str | Sequence[str] = "auto",
        over: str = "auto",
        baseline: Hashable | None = None,
        *,
        ax: "Axes | None" = None,
        **options: Unpack[BoardPlotOptions],
    ) -> "Axes":
        """Each algorithm's aggregate with its interval, best first.

        Parameters
        ----------
        aggregate, over, baseline
            As in ``leaderboard``. Several aggregates get a panel each, and the first is returned.
        ax : matplotlib Axes, optional
        **options

        Examples
        --------
        >>> import sigtest
        >>> ax = sigtest.load_example().sigtest.plot.leaderboard(["mean", "elo"])
        """
        from sigtest.plots.leaderboard import draw

        with self._drawing(ax, options) as (canvas, part, settings):
            [board] = leaderboard([part], settings, aggregate, over, baseline).by_part()
            return draw(canvas, board, describe(part, settings))

    @with_keywords
    def profile(
        self,
        thresholds: Sequence[float] | None = None,
        over: str = "auto",
        *,
        ax: "Axes | None" = None,
        **options: Unpack[BoardPlotOptions],
    ) -> "Axes":
        """The share of each algorithm's runs that are better than each threshold, with bands.

        Parameters
        ----------
        thresholds : list of float, optional
            In the scores' own units. Unset, they are the percentiles of all the scores.
        over : "auto", "datasets" or "runs"
            As in ``leaderboard``.
        ax : matplotlib Axes, optional
        **options

        Examples
        --------
        >>> import sigtest
        >>> ax = sigtest.load_example().sigtest.plot.profile()
        """
        from sigtest.plots.profile import draw

        with self._drawing(ax, options) as (canvas, part, settings):
            [rows] = profile(part, settings, thresholds, over).by_part()
            given = thresholds is not None
            return draw(canvas, rows, describe(part, settings), thresholds_given=given)


def _only_part(parts: Sequence[Part]) -> Part:
    if len(parts) > 1:
        columns = part_labels(parts, np.arange(len(parts)))
        name, labels = max(columns.items(), key=lambda column: column[1].nunique())
        raise ResultsError(
            f"This plot shows one part, but there are {len(parts)} ({name} "
            f"{listing(labels.unique())}). Select one first, as in results[results[{name!r}] == "
            f"{listing(labels[:1])}], or use report(), which draws each."
        )
    return parts[0]


def _verdicts(part: Part, options: Options) -> Findings:
    """The findings for a plot that shows no intervals, and so needs no medians."""
    [found] = findings([part], options | {"interval": "mean"}, wanted=())
    return found


def _algorithms(part: Part, keyword: str, names: Any) -> list[Hashable] | None:
    if names is None:
        return None
    known = part.all_algorithms
    lone = not is_list_like(names) or (isinstance(names, tuple) and names in known)
    codes = list(dict.fromkeys(map(part.code_of, [names] if lone else names)))
    if not codes:
        raise ResultsError(Keyword(keyword), f" is empty. Name some of: {listing(known)}.")
    return known.take(codes).tolist()
