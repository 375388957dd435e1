"""Is the difference between two learning algorithms real? Importing this registers ``df.sigtest``.

>>> import sigtest
>>> results = sigtest.load_example()
>>> results.sigtest.paired("rf", "tree")["significance"].item()
'WIN'
"""

from importlib.metadata import version

from sigtest.accessor import SigtestAccessor
from sigtest.analysis.result_rows import PAIRS_SCHEMA
from sigtest.columns.schema import RESULTS_SCHEMA
from sigtest.errors import MissingResultsWarning, ResultsError
from sigtest.io.example import load_example
from sigtest.io.reading import from_wide, read_results
from sigtest.io.scikit_learn import from_cross_validate, from_cv_results
from sigtest.report.report import Report
from sigtest.stats.core import (
    adjust_p_values,
    corrected_paired_t_test,
    friedman_test,
    holm_correction,
    one_way_anova,
    paired_t_test,
    wilcoxon_signed_rank_test,
)
from sigtest.stats.paired_stats import PairedStats, SignificanceLevel

__version__ = version("sigtest")

__all__ = [
    "PAIRS_SCHEMA",
    "RESULTS_SCHEMA",
    "MissingResultsWarning",
    "PairedStats",
    "Report",
    "ResultsError",
    "SignificanceLevel",
    "SigtestAccessor",
    "adjust_p_values",
    "corrected_paired_t_test",
    "friedman_test",
    "from_cross_validate",
    "from_cv_results",
    "from_wide",
    "holm_correction",
    "load_example",
    "one_way_anova",
    "paired_t_test",
    "read_results",
    "wilcoxon_signed_rank_test",
]
