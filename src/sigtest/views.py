"""``df.sigtest.style`` and ``df.sigtest.plot``: signatures, docstrings and delegation."""

import os
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, Protocol, TypedDict, Unpack

from pandas.api.types import is_list_like

from sigtest.analysis import catalogue
from sigtest.analysis.answers import answered
from sigtest.analysis.bayes import posterior_of
from sigtest.analysis.catalogue import Menu
from sigtest.analysis.comparisons import compare
from sigtest.analysis.findings import findings, table_findings
from sigtest.analysis.leaderboard import leaderboard
from sigtest.analysis.pairs import against, one_pair
from sigtest.analysis.parts import describe_parts, require_one_part
from sigtest.analysis.profile import profile
from sigtest.analysis.records import Findings
from sigtest.analysis.scores import matched_scores
from sigtest.analysis.study import Study
from sigtest.errors import Keyword, ResultsError
from sigtest.keywords import with_keywords
from sigtest.options import (
    Amount,
    DrawOptions,
    Names,
    Option,
    PairOptions,
    SamplingOptions,
    declared,
)
from sigtest.phrases import listing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas.io.formats.style import Styler

    from sigtest.plots.canvas import Canvas


class Studies(Protocol):
    def __call__(self, given: Mapping[str, Any], menu: Menu = ...) -> Study: ...


class Styles:
    """Tables for notebooks, as pandas Stylers."""

    def __init__(self, study: Studies) -> None:
        self._study = study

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

        return styles.matrix(findings(self._study(options), wanted=()))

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

        return styles.table(table_findings(self._study(options), baseline))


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


class BoardPlotOptions(FigureOptions, DrawOptions, total=False):
    pass


class Plots:
    """Plots of one part. Each returns its matplotlib Axes, and draws on ``ax`` if given one."""

    def __init__(self, study: Studies) -> None:
        self._study = study

    @contextmanager
    def _drawing(
        self, ax: "Axes | None", options: Mapping[str, Any], menu: Menu = catalogue.PAIRS
    ) -> Iterator[tuple["Canvas", Study]]:
        from sigtest.plots.canvas import drawing

        rest = dict(options)
        figure = {name: rest.pop(name) for name in declared(FigureOptions) if name in rest}
        with drawing(ax, **figure) as canvas:
            study = self._study(rest, menu)
            require_one_part(study)
            yield canvas, study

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
        from sigtest.plots.critical_difference import draw_on

        with self._drawing(ax, options) as (canvas, study):
            return draw_on(canvas, _verdicts(study), 0)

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

        with self._drawing(ax, options) as (canvas, study):
            chosen = _algorithms(study, "rows", rows), _algorithms(study, "columns", columns)
            return draw(canvas, _verdicts(study), *chosen)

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

        with self._drawing(ax, options) as (canvas, study):
            study = study.asking(interval=study.options["interval"] or "auto")
            rows = answered(study, compare(study, against(study, study.code_of(baseline))))
            return draw(canvas, rows, describe_parts(study)[0])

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

        with self._drawing(ax, options) as (canvas, study):
            pairs = one_pair(study, x, y)
            row = answered(study, compare(study, pairs), pairs.named)
            return draw(canvas, matched_scores(study, pairs), row, describe_parts(study)[0])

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

        with self._drawing(ax, options, catalogue.BAYES) as (canvas, study):
            pairs = one_pair(study, x, y)
            posterior = posterior_of(study, pairs, rope)
            answered(study, posterior.row, pairs.named)
            return draw(canvas, posterior, describe_parts(study)[0])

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

        with self._drawing(ax, options) as (canvas, study):
            board = leaderboard(study, aggregate, over, baseline)
            return draw(canvas, board, describe_parts(study)[0])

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

        with self._drawing(ax, options) as (canvas, study):
            rows = profile(study, thresholds, over)
            return draw(canvas, rows, describe_parts(study)[0], given=thresholds is not None)


def _verdicts(study: Study) -> Findings:
    """For plots with no intervals, which need no medians."""
    return findings(study.asking(interval="mean"), wanted=())


def _algorithms(study: Study, keyword: str, names: Any) -> list[Hashable] | None:
    if names is None:
        return None
    known = study.experiment.algorithms
    lone = not is_list_like(names) or (isinstance(names, tuple) and names in known)
    codes = list(dict.fromkeys(map(study.code_of, [names] if lone else names)))
    if not codes:
        raise ResultsError(Keyword(keyword), f" is empty. Name some of: {listing(known)}.")
    return known.take(codes).tolist()
