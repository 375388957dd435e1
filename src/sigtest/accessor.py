"""``df.sigtest``: signatures, docstrings and delegation."""

from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Unpack

import pandas as pd

from sigtest.analysis import catalogue, tables
from sigtest.analysis.findings import findings
from sigtest.analysis.leaderboards.improvement import probability_of_improvement
from sigtest.analysis.leaderboards.leaderboard import leaderboard
from sigtest.analysis.no_answer import refuse_or_warn
from sigtest.analysis.omnibus import omnibus
from sigtest.analysis.pairs import comparisons
from sigtest.analysis.pairs.bayes import bayes
from sigtest.analysis.pairs.best import best
from sigtest.analysis.pairs.equivalence import equivalence
from sigtest.analysis.pairs.matrix import matrix
from sigtest.analysis.pairs.per_dataset import table
from sigtest.analysis.pairs.power import power as find_power
from sigtest.analysis.pairs.ranking import ranking
from sigtest.analysis.pairs.selection import one_pair, one_pair_or_all
from sigtest.analysis.source import Source, columns_and_defaults, read_source
from sigtest.columns.results import describe
from sigtest.columns.schema import UnsplitError
from sigtest.columns.table import Table
from sigtest.keywords import with_keywords
from sigtest.options import (
    Amount,
    DescribeOptions,
    FamilyOptions,
    LevelOptions,
    OmnibusOptions,
    Options,
    PairOptions,
    ReportOptions,
    SamplingOptions,
    ScoreOptions,
    Settings,
    SidedOptions,
    TestOptions,
)
from sigtest.report.report import Report
from sigtest.report.sections import contents
from sigtest.scores.part import Part
from sigtest.views import Plots, Styles


@pd.api.extensions.register_dataframe_accessor("sigtest")
class SigtestAccessor:
    """Significance tests on a long frame of results: algorithm, dataset, fold, score.

    Call it, as in ``results.sigtest(score="rmse")``, to name other columns or set defaults. Type
    checkers cannot see accessors, but they follow ``sigtest.SigtestAccessor(results)``.

    Examples
    --------
    >>> import sigtest
    >>> sigtest.load_example().sigtest.paired("rf", "tree")[["x", "y", "significance", "test"]]
        x     y significance      test
    0  rf  tree          WIN  wilcoxon
    """

    def __init__(self, frame: pd.DataFrame) -> None:
        self._frame = frame
        self._source: Source | None = None

    @with_keywords
    def __call__(self, **settings: Unpack[Settings]) -> "SigtestAccessor":
        """Name columns and set default options. The results are copied, checked and aligned once.

        None ignores a column, as in ``metric=None``. ``n_train`` and ``n_test`` take a number or
        the name of a column.

        Parameters
        ----------
        **options

        Examples
        --------
        >>> import sigtest
        >>> runs = sigtest.load_example().rename(columns={"algorithm": "model"})
        >>> len(runs.sigtest(algorithm="model", correction="shaffer").all_pairs())
        21
        """
        new = SigtestAccessor(self._frame.copy() if self._source is None else self._frame)
        new._source = read_source(new._frame, settings, self._source)
        # Where another column tells repeated keys apart, a method may yet be given it as `by`.
        with suppress(UnsplitError):
            new._source.results.rows(new._source.defaults.get("by"))
        return new

    def _prepare(
        self, given: Mapping[str, Any], tests: catalogue.Tests = catalogue.PAIR_TESTS
    ) -> tuple[list[Part], Options]:
        """Validate the frame if that is still to do, and give its parts and all the options."""
        return (self._source or read_source(self._frame, {"by": given.get("by")})).parts(
            given, tests
        )

    @with_keywords
    def paired(self, x: Hashable, y: Hashable, **options: Unpack[SidedOptions]) -> pd.DataFrame:
        """Compare two algorithms: one result row, or one for each part.

        Parameters
        ----------
        x, y : algorithm
            The verdict and the difference are seen from x.
        **options

        Examples
        --------
        >>> import sigtest
        >>> rows = sigtest.load_example().sigtest.paired("rf", "svm", by="dataset")
        >>> rows["test"].unique().tolist()
        ['corrected_t']
        """
        parts, settings = self._prepare(options)
        return comparisons.paired(parts, x, y, settings).frame()

    @with_keywords
    def all_pairs(self, **options: Unpack[PairOptions]) -> pd.DataFrame:
        """Compare every pair of algorithms: a result row each, corrected as one family.

        Parameters
        ----------
        **options

        Examples
        --------
        >>> import sigtest
        >>> len(sigtest.load_example().sigtest.all_pairs())
        21
        """
        return comparisons.all_pairs(*self._prepare(options)).frame()

    @with_keywords
    def versus(self, baseline: Hashable, **options: Unpack[SidedOptions]) -> pd.DataFrame:
        """Compare every other algorithm with a baseline: a result row each.

        Parameters
        ----------
        baseline : algorithm
            It is y in every row, so WIN means better than the baseline.
        **options

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.versus("rf")["y"].unique().tolist()
        ['rf']
        """
        parts, settings = self._prepare(options)
        return comparisons.versus(parts, baseline, settings).frame()

    @with_keywords
    def matrix(self, value: str = "p_adjusted", **options: Unpack[PairOptions]) -> pd.DataFrame:
        """One column of ``all_pairs`` as a square, whose cell ``[x, y]`` is seen from x.

        Parameters
        ----------
        value : str
            Any column of a result row.
        **options

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.matrix("significance").loc["tree", "rf"]
        'LOSS'
        """
        parts, settings = self._prepare(options)
        return matrix(parts, value, settings)

    @with_keywords
    def omnibus(self, **options: Unpack[OmnibusOptions]) -> pd.DataFrame:
        """Test whether any of the algorithms differ: one row for each part. It gates nothing.

        Parameters
        ----------
        **options

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.omnibus()[["test", "k", "significant"]]
               test  k  significant
        0  friedman  7         True
        """
        parts, settings = self._prepare(options, catalogue.OMNIBUS_TESTS)
        return refuse_or_warn(omnibus(parts, settings), parts, settings).frame()

    @with_keywords
    def ranking(self, **options: Unpack[PairOptions]) -> pd.DataFrame:
        """Rank the algorithms, best first. No two that share a letter differ in ``all_pairs``.

        Parameters
        ----------
        **options

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.ranking()["mean_rank"].is_monotonic_increasing
        True
        """
        parts, settings = self._prepare(options)
        return ranking(comparisons.all_pairs(parts, settings), settings).frame()

    @with_keywords
    def leaderboard(
        self,
        aggregate: str | Sequence[str] = "auto",
        over: str = "auto",
        baseline: Hashable | None = None,
        **options: Unpack[LevelOptions],
    ) -> pd.DataFrame:
        """Each algorithm's aggregate score with its interval, best first.

        Every interval has a closed form, so ``draws`` and ``seed`` change nothing.

        Parameters
        ----------
        aggregate : str or list
            "mean", "median", "iqm", "optimality_gap", "mean_rank", "win_rate", "elo", "skill" or
            "improvability". "auto" is the mean where datasets share a scale, else the win rate.
        over : "auto", "datasets" or "runs"
            The interval is for other datasets like these, or for new runs, items or folds on these.
        baseline : algorithm, optional
            What "skill" is measured against, and whose "elo" is 1000.
        **options

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.leaderboard("elo")["estimate"].is_monotonic_decreasing
        True
        """
        parts, settings = self._prepare(options)
        return leaderboard(parts, settings, aggregate, over, baseline).frame()

    @with_keywords
    def probability_of_improvement(
        self,
        x: Hashable | None = None,
        y: Hashable | None = None,
        over: str = "auto",
        **options: Unpack[LevelOptions],
    ) -> pd.DataFrame:
        """The chance that a run of x beats a run of y, with ties as halves, averaged over datasets.

        Parameters
        ----------
        x, y : algorithm, optional
            Leave one out for all the others, or both for all pairs.
        over : "auto", "datasets" or "runs"
            As in ``leaderboard``.
        **options

        Examples
        --------
        >>> import sigtest
        >>> row = sigtest.load_example().sigtest.probability_of_improvement("rf", "tree").iloc[0]
        >>> bool(row["ci_low"] > 0.5)
        True
        """
        parts, settings = self._prepare(options)
        return probability_of_improvement(parts, x, y, over, settings).frame()

    @with_keywords
    def best(
        self,
        margin: Amount | None = None,
        cost: Hashable | Mapping[Any, float] | None = None,
        **options: Unpack[SamplingOptions],
    ) -> pd.DataFrame:
        """Which should I use? A row for each algorithm, the leader first, with one recommended.

        Parameters
        ----------
        margin : float, or mapping of metric to float, optional
            How far behind the leader is still good enough, in the scores' own units.
        cost : column name, or mapping of algorithm to float, optional
            The cheapest algorithm that is shown to be good enough is recommended.
        **options

        Examples
        --------
        >>> import sigtest
        >>> rows = sigtest.load_example().sigtest.best()
        >>> "tree" in rows.query("could_be_best")["algorithm"].tolist()
        False
        """
        parts, settings = self._prepare(options)
        return refuse_or_warn(best(parts, settings, margin, cost), parts, settings).frame()

    @with_keywords
    def table(self, baseline: Hashable, **options: Unpack[PairOptions]) -> pd.DataFrame:
        """A row for each dataset, with each algorithm's mean, std and verdict against a baseline.

        Parameters
        ----------
        baseline : algorithm
            The verdicts are those of ``versus(baseline, by="dataset")``.
        **options

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.table("rf")["svm"].columns.tolist()
        ['mean', 'std', 'significance']
        """
        parts, settings = self._prepare(options)
        return table(parts, baseline, settings)

    @with_keywords
    def bayes(
        self,
        x: Hashable | None = None,
        y: Hashable | None = None,
        *,
        rope: Amount,
        **options: Unpack[SamplingOptions],
    ) -> pd.DataFrame:
        """The probabilities that x is better, that the two are equivalent, and that y is better.

        Across datasets the test is "signed_rank"; "sign" and "hierarchical" can be named. In other
        designs it is the Bayesian form of the design's own t-test.

        Parameters
        ----------
        x, y : algorithm, optional
            Leave both out for all pairs.
        rope : float, or mapping of metric to float
            The largest difference that does not matter, in the scores' own units.
        **options

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.bayes("rf", "tree", rope=0.01)["decision"].item()
        'x_better'
        """
        parts, settings = self._prepare(options, catalogue.BAYES_TESTS)
        pairs = one_pair_or_all(parts, x, y, settings)
        return refuse_or_warn(
            bayes(pairs, rope, settings), parts, settings, pairs.named_pair
        ).frame()

    @with_keywords
    def equivalence(
        self,
        x: Hashable | None = None,
        y: Hashable | None = None,
        *,
        margin: Amount,
        **options: Unpack[FamilyOptions],
    ) -> pd.DataFrame:
        """Test that two algorithms are the same to within a margin, by two one-sided t-tests.

        Parameters
        ----------
        x, y : algorithm, optional
            Leave both out for all pairs.
        margin : float, or mapping of metric to float
            The smallest difference that matters, in the scores' own units.
        **options

        Examples
        --------
        >>> import sigtest
        >>> rows = sigtest.load_example().sigtest.equivalence("rf", "svm", margin=0.05)
        >>> bool(rows["equivalent"].item())
        True
        """
        parts, settings = self._prepare(options, catalogue.EQUIVALENCE_TESTS)
        pairs = one_pair_or_all(parts, x, y, settings)
        return refuse_or_warn(
            equivalence(pairs, margin, settings), parts, settings, pairs.named_pair
        ).frame()

    @with_keywords
    def power(
        self,
        x: Hashable,
        y: Hashable,
        difference: Amount | None = None,
        power: float = 0.8,
        **options: Unpack[TestOptions],
    ) -> pd.DataFrame:
        """The smallest difference that this experiment detects, and the units that one needs.

        Parameters
        ----------
        x, y : algorithm
        difference : float, or mapping of metric to float, optional
            The difference to plan for. By default, the observed one.
        power : float
            The wanted chance of detecting it.
        **options

        Examples
        --------
        >>> import sigtest
        >>> row = sigtest.load_example().sigtest.power("rf", "svm", difference=0.005).iloc[0]
        >>> bool(row["n_needed"] > row["n"])
        True
        """
        parts, settings = self._prepare(options, catalogue.POWER_TESTS)
        pairs = one_pair(parts, x, y, settings)
        rows = find_power(pairs, difference, power, settings)
        return refuse_or_warn(rows, parts, settings, pairs.named_pair).frame()

    @with_keywords
    def describe(self, **settings: Unpack[DescribeOptions]) -> pd.DataFrame:
        """Show how each column is read: its role, its number of distinct values and two examples.

        It also works on results that the tests would refuse.

        Parameters
        ----------
        **options

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().assign(gpu="A100").sigtest.describe()["role"].tolist()
        ['algorithm', 'dataset', 'fold', 'score', 'ignored']
        """
        columns, defaults = columns_and_defaults(settings, self._source)
        return describe(Table(self._frame), columns, defaults.get("by"))

    @with_keywords
    def validate(self, **options: Unpack[ScoreOptions]) -> pd.DataFrame:
        """Check the results, and return a copy with the standard column names.

        Parameters
        ----------
        **options

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().rename(columns=str.upper).sigtest.validate().columns.tolist()
        ['algorithm', 'dataset', 'fold', 'score']
        """
        parts, _ = self._prepare(options)
        return tables.validated(parts)

    @with_keywords
    def pivot(self, level: str = "dataset", **options: Unpack[ScoreOptions]) -> pd.DataFrame:
        """The scores with a column for each algorithm.

        Parameters
        ----------
        level : str
            "dataset" for each algorithm's mean there; "fold", "run" or "item" for every score.
        **options

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.pivot("fold").index.names
        FrozenList(['dataset', 'fold'])
        """
        parts, _ = self._prepare(options)
        return tables.pivot(parts, level)

    @with_keywords
    def coverage(self, **options: Unpack[ScoreOptions]) -> pd.DataFrame:
        """How many of each algorithm's runs are present, failed (no score) and absent (no row).

        Parameters
        ----------
        **options

        Examples
        --------
        >>> import sigtest
        >>> int(sigtest.load_example().iloc[1:].sigtest.coverage()["absent"].sum())
        1
        """
        parts, _ = self._prepare(options)
        return tables.coverage(parts).frame()

    @with_keywords
    def report(
        self,
        baseline: Hashable | None = None,
        focus: Hashable | None = None,
        sections: Sequence[str] | None = None,
        digits: int | None = None,
        **options: Unpack[ReportOptions],
    ) -> Report:
        """A whole results section, to print, show in a notebook, or save.

        Parameters
        ----------
        baseline : algorithm, optional
            What the per-dataset table compares with. By default the focus, else the best ranked.
        focus : algorithm, optional
            Make the report about this one. Its comparisons are a family of their own, as in versus.
        sections : list of str, optional
            Only these are computed and shown, of: summary, method, leaderboard, ranking, pairs,
            matrix, datasets, diagram and scores.
        digits : int, optional
            The decimals of scores. Unset, they follow the scores and their differences.
        **options

        Examples
        --------
        >>> import sigtest
        >>> "Wilcoxon signed-rank test" in str(sigtest.load_example().sigtest.report())
        True
        """
        chosen = contents(sections, digits, focused=focus is not None)
        parts, settings = self._prepare(options, catalogue.REPORT_TESTS)
        found = findings(parts, settings, baseline, focus, chosen.frames)
        return Report(found, chosen, parts[0].results.in_words(settings["by"]))

    @property
    def style(self) -> Styles:
        """Tables for notebooks: ``matrix()`` and ``table(baseline)``."""
        return Styles(self._prepare)

    @property
    def plot(self) -> Plots:
        """Plots: ``critical_difference``, ``matrix``, ``forest``, ``scatter`` and ``posterior``."""
        return Plots(self._prepare)
