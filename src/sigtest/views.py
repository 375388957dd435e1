"""``df.sigtest.style`` and ``df.sigtest.plot``: signatures, docstrings and delegation."""

from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING, Any, Unpack

from sigtest.analysis.amounts import Amount
from sigtest.analysis.bayes import posterior_of
from sigtest.analysis.comparisons import compare
from sigtest.analysis.dataset_tables import tables_against
from sigtest.analysis.pairs import against, every_pair, matched_scores, one_pair
from sigtest.analysis.standings import Standing, parts_of, require_one_part, standings
from sigtest.analysis.study import Study
from sigtest.keywords import PairOptions, SamplingOptions, with_keywords
from sigtest.present import styles

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas.io.formats.style import Styler

Studies = Callable[[Mapping[str, Any]], Study]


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
        study = self._study(options)
        return styles.matrix(standings(compare(study, every_pair(study))))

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
        return styles.table(tables_against(self._study(options), baseline))


class Plots:
    """Plots of one part. Each returns its matplotlib Axes, and draws on ``ax`` if given one."""

    def __init__(self, study: Studies) -> None:
        self._study = study

    def _one_part(self, options: Mapping[str, Any]) -> Study:
        study = self._study(options)
        require_one_part(study)
        return study

    def _standing(self, options: Mapping[str, Any]) -> Standing:
        study = self._one_part(options)
        return standings(compare(study, every_pair(study)))[0]

    @with_keywords
    def critical_difference(
        self, *, ax: "Axes | None" = None, **options: Unpack[PairOptions]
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
        from sigtest.present.plots.critical_difference import draw

        return draw(self._standing(options), ax)

    @with_keywords
    def matrix(self, *, ax: "Axes | None" = None, **options: Unpack[PairOptions]) -> "Axes":
        """The verdict of every pair, best first.

        Parameters
        ----------
        ax : matplotlib Axes, optional
        **options

        Examples
        --------
        >>> import sigtest
        >>> ax = sigtest.load_example().sigtest.plot.matrix()
        """
        from sigtest.present.plots.matrix import draw

        return draw(self._standing(options), ax)

    @with_keywords
    def forest(
        self, baseline: Hashable, *, ax: "Axes | None" = None, **options: Unpack[PairOptions]
    ) -> "Axes":
        """Each algorithm's mean difference from a baseline, with its interval and verdict.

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
        from sigtest.present.plots.forest import draw

        study = self._one_part(options)
        rows = compare(study, against(study, study.aligned.code_of(baseline))).frame()
        return draw(rows, parts_of(study)[0], ax)

    @with_keywords
    def scatter(
        self, x: Hashable, y: Hashable, *, ax: "Axes | None" = None, **options: Unpack[PairOptions]
    ) -> "Axes":
        """Two algorithms' scores against each other, a point for each dataset or fold.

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
        from sigtest.present.plots.scatter import draw

        study = self._one_part(options)
        found = compare(study, one_pair(study, x, y))
        points = matched_scores(found.units, found.pairs)
        return draw(points, found.frame().iloc[0], parts_of(study)[0], ax)

    @with_keywords
    def posterior(
        self,
        x: Hashable,
        y: Hashable,
        *,
        rope: Amount,
        ax: "Axes | None" = None,
        **options: Unpack[SamplingOptions],
    ) -> "Axes":
        """The posterior behind ``bayes``: a density on folds, a triangle of draws on datasets.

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
        from sigtest.present.plots.posterior import draw

        study = self._one_part(options)
        return draw(posterior_of(study, one_pair(study, x, y), rope), parts_of(study)[0], ax)
