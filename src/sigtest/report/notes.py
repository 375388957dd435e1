"""The words of each note on a result row."""

from sigtest.analysis.records import Note

NOTES = {
    Note.TOO_FEW_SHARED: "too few shared scores to test",
    Note.UNKNOWN_RATIO: "the test/train ratio is unknown",
    Note.TOO_FEW_UNITS: "too few units ever to reach the level",
    Note.NO_MEDIAN_INTERVAL: "too few units for an interval of the median",
    Note.FAILURES_COUNTED: "the adjusted p counts the better one's failed datasets as losses",
    Note.RANKS_DISAGREE: "the mean and the ranks disagree",
    Note.FIRST_FOLD_DISAGREES: "the mean and the first fold, which decides, disagree",
    Note.DATASETS_DISAGREE: "most datasets go against the mean",
    Note.MIXED_SCALES: "the datasets' scales differ, so one amount fits only some of them",
    Note.NO_VARIANCE: "no variance in the differences",
    Note.UNCORRECTED: (
        "uncorrected test on folds, which may overlap: differences look surer than they are"
    ),
    Note.DEPENDENT_ITEMS: (
        "this test ignores the items' clusters or runs: differences look surer than they are"
    ),
    Note.SINGLE_RUN: "one side has a single run, so its variation between runs is not counted",
    Note.UNSCORED_LEFT_OUT: "algorithms with no score are left out",
    Note.PERFECTLY_ADDITIVE: "no variance beyond the algorithms' own differences",
    Note.BOUND_BY_PAIRS: "p is raised to that of the clearest pair, corrected for all pairs",
    Note.BEYOND_MARGIN: "the interval lies beyond the margin",
    Note.INCONCLUSIVE: "too little data to tell",
    Note.REPEATS_CANNOT_HELP: "no number of repeats would do: it takes more data",
    Note.TOO_SMALL_TO_DETECT: "no number of units detects so small a difference",
    Note.NOT_CONVERGED: "the chains did not converge, so the probabilities are rough",
    Note.HAS_FAILED_RUNS: "some of its runs failed",
}
