"""``df.sigtest``: signatures, docstrings and delegation."""

from collections.abc import Hashable, Mapping
from contextlib import suppress
from typing import Any, Unpack

import pandas as pd

from sigtest.analysis import matrix, tables
from sigtest.analysis.amounts import Amount
from sigtest.analysis.bayes import bayes
from sigtest.analysis.comparisons import compare
from sigtest.analysis.equivalence import equivalence
from sigtest.analysis.findings import findings
from sigtest.analysis.omnibus import omnibus
from sigtest.analysis.options import Options
from sigtest.analysis.pairs import against, every_pair, one_pair, pair_or_all
from sigtest.analysis.per_dataset import per_dataset, split_by_dataset
from sigtest.analysis.power import power as find_power
from sigtest.analysis.ranking import rank_algorithms
from sigtest.analysis.study import Source, Study
from sigtest.data.collisions import UnsplitError
from sigtest.data.columns import ROLES, SIZES
from sigtest.data.results import check_results
from sigtest.keywords import (
    FamilyOptions,
    OmnibusOptions,
    PairOptions,
    PartOptions,
    ReportOptions,
    SamplingOptions,
    Settings,
    TestOptions,
    with_keywords,
)
from sigtest.present.report import Report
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
        self._columns: dict[str, Hashable] = {}
        self._defaults: dict[str, Any] = {}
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
        new._columns, new._defaults = dict(self._columns), dict(self._defaults)
        for name, value in settings.items():
            if name in SIZES and not (value is None or isinstance(value, str)):
                new._defaults[name] = value
            elif name in ROLES:
                new._columns[name] = value
                new._defaults.pop(name, None)
            else:
                new._defaults[name] = value
        options = Options(**new._defaults)
        options.check_test_is_known()
        new._source = Source(check_results(new._frame, new._columns))
        # Where another column tells repeated keys apart, a method may yet be given it as `by`.
        with suppress(UnsplitError):
            new._source.aligned(new._source.splits(options.by))
        return new

    def _study(self, given: Mapping[str, Any]) -> Study:
        options = Options(**{**self._defaults, **given})
        source = self._source or Source(check_results(self._frame, {}))
        return Study(source, options, source.splits(options.by), "test" not in given)

    @with_keywords
    def paired(self, x: Hashable, y: Hashable, **options: Unpack[PairOptions]) -> pd.DataFrame:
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
        study = self._study(options)
        return compare(study, one_pair(study, x, y)).frame()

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
        study = self._study(options)
        return compare(study, every_pair(study)).frame()

    @with_keywords
    def versus(self, baseline: Hashable, **options: Unpack[PairOptions]) -> pd.DataFrame:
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
        study = self._study(options)
        return compare(study, against(study, study.aligned.code_of(baseline))).frame()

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
        study = self._study(options)
        matrix.check_value(study, value)
        return matrix.matrix(compare(study, every_pair(study)), value)

    @with_keywords
    def omnibus(self, **options: Unpack[OmnibusOptions]) -> pd.DataFrame:
        """Test whether any of the algorithms differ: one row for each part. It gates nothing.

        The tests are "anova", "rm_anova", "corrected_anova", "friedman", "iman_davenport",
        "aligned_ranks", "quade" and "skillings_mack".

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
        return omnibus(self._study(options))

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
        study = self._study(options)
        return rank_algorithms(compare(study, every_pair(study))).frame()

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
        study = split_by_dataset(self._study(options))
        return per_dataset(study, study.aligned.code_of(baseline)).frame()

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

        The tests are "correlated_t" (on folds), "signed_rank" (on datasets), "sign" and "t".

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
        study = self._study(options)
        return bayes(study, pair_or_all(study, x, y), rope)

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
        study = self._study(options)
        return equivalence(study, pair_or_all(study, x, y), margin)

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
        study = self._study(options)
        return find_power(study, one_pair(study, x, y), difference, power)

    @with_keywords
    def validate(self, **options: Unpack[PartOptions]) -> pd.DataFrame:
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
        return self._study(options).aligned.results.standardised()

    @with_keywords
    def pivot(self, level: str = "dataset", **options: Unpack[PartOptions]) -> pd.DataFrame:
        """The scores with a column for each algorithm.

        Parameters
        ----------
        level : str
            "dataset" for each algorithm's mean over its own folds, or "fold" for every score.
        **options

        Examples
        --------
        >>> import sigtest
        >>> sigtest.load_example().sigtest.pivot("fold").index.names
        FrozenList(['dataset', 'fold'])
        """
        return tables.pivot(self._study(options), level)

    @with_keywords
    def coverage(self, **options: Unpack[PartOptions]) -> pd.DataFrame:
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
        return tables.coverage(self._study(options))

    @with_keywords
    def report(self, baseline: Hashable | None = None, **options: Unpack[ReportOptions]) -> Report:
        """A whole results section, to print, show in a notebook, or save in four formats.

        Parameters
        ----------
        baseline : algorithm, optional
            What the per-dataset table compares with. By default, the best ranked.
        **options

        Examples
        --------
        >>> import sigtest
        >>> "Wilcoxon signed-rank test" in str(sigtest.load_example().sigtest.report())
        True
        """
        return Report(findings(self._study(options), baseline))

    @property
    def style(self) -> Styles:
        """Tables for notebooks: ``matrix()`` and ``table(baseline)``."""
        return Styles(self._study)

    @property
    def plot(self) -> Plots:
        """Plots: ``critical_difference``, ``matrix``, ``forest``, ``scatter`` and ``posterior``."""
        return Plots(self._study)
