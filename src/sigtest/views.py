"""``df.sigtest.style`` and ``df.sigtest.plot``: signatures, docstrings and delegation."""

from collections.abc import Hashable, Mapping
from typing import TYPE_CHECKING, Any, Protocol, Unpack

from sigtest.analysis import catalogue
from sigtest.analysis.answers import answered
from sigtest.analysis.bayes import posterior_of
from sigtest.analysis.catalogue import Menu
from sigtest.analysis.comparisons import compare
from sigtest.analysis.findings import findings
from sigtest.analysis.pairs import against, one_pair
from sigtest.analysis.parts import describe_parts, require_one_part
from sigtest.analysis.records import Findings
from sigtest.analysis.scores import matched_scores
from sigtest.analysis.study import Study
from sigtest.keywords import with_keywords
from sigtest.options import Amount, PairOptions, SamplingOptions

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas.io.formats.style import Styler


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
        from sigtest.present import styles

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
        from sigtest.present import styles

        return styles.table(findings(self._study(options), baseline, wanted=["datasets"]))


class Plots:
    """Plots of one part. Each returns its matplotlib Axes, and draws on ``ax`` if given one."""

    def __init__(self, study: Studies) -> None:
        self._study = study

    def _one_part(self, options: Mapping[str, Any], menu: Menu = catalogue.PAIRS) -> Study:
        study = self._study(options, menu)
        require_one_part(study)
        return study

    def _standing(self, options: Mapping[str, Any]) -> Findings:
        return findings(self._one_part(options), wanted=())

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
        study = study.asking(interval=study.options["interval"] or "auto")
        rows = answered(study, compare(study, against(study, study.code_of(baseline))))
        return draw(rows, describe_parts(study)[0], ax)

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
        pairs = one_pair(study, x, y)
        rows = answered(study, compare(study, pairs), pairs.named)
        return draw(matched_scores(study, pairs), rows, describe_parts(study)[0], ax)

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

        study = self._one_part(options, catalogue.BAYES)
        pairs = one_pair(study, x, y)
        posterior = posterior_of(study, pairs, rope)
        answered(study, posterior.row, pairs.named)
        return draw(posterior, describe_parts(study)[0], ax)
