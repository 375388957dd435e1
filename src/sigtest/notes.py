"""What the ``note`` column of a result can say. A row's notes are a tuple of these."""

from enum import StrEnum
from typing import NamedTuple

from sigtest.phrases import counted


class Note(StrEnum):
    """The notes whose words are always the same."""

    # Why a comparison has no verdict.
    TOO_FEW_SHARED = "too few shared scores to test"
    UNKNOWN_RATIO = "the test/train ratio is unknown"

    # On the comparison of a pair.
    TOO_FEW_UNITS = "too few units ever to reach the level"
    NO_MEDIAN_INTERVAL = "too few units for an interval of the median"
    FAILURES_COUNTED = "the adjusted p counts the better one's failed datasets or items as losses"
    FAILURES_WITHHOLD = "it does not hold once failed datasets or items count as losses"
    SHARED_RUNS = (
        "a run that is lucky on one dataset may be lucky on all, so the result also rests on each "
        "run's mean over the datasets"
    )
    SHARED_RUNS_IGNORED = (
        "a run that is lucky on one dataset may be lucky on all, which only the automatic interval "
        "allows for"
    )
    RESTS_ON_RESCALING = (
        "most datasets go against the mean of the rescaled scores, so no verdict rests on it"
    )
    RANKS_DISAGREE = "the mean and the ranks disagree"
    FIRST_FOLD_DISAGREES = "the mean and the first fold, which decides, disagree"
    DATASETS_DISAGREE = "most datasets go against the mean"
    MIXED_SCALES = "the datasets' scales differ, so one amount fits only some of them"
    NO_VARIANCE = "no variance in the differences"
    UNCORRECTED = (
        "uncorrected test on folds, which may overlap: differences look surer than they are"
    )
    DEPENDENT_ITEMS = (
        "this test ignores the items' clusters or runs: differences look surer than they are"
    )
    SINGLE_RUN = "one side has a single run, so its variation between runs is not counted"

    # On an omnibus test.
    UNSCORED_LEFT_OUT = "algorithms with no score are left out"
    PERFECTLY_ADDITIVE = "no variance beyond the algorithms' own differences"
    BOUND_BY_PAIRS = "p is raised to that of the clearest pair, corrected for all pairs"

    # On the rows of equivalence, power, bayes and best.
    BEYOND_MARGIN = "the interval lies beyond the margin"
    INCONCLUSIVE = "too little data to tell"
    REPEATS_CANNOT_HELP = "no number of repeats would do: it takes more data"
    TOO_SMALL_TO_DETECT = "no number of units detects so small a difference"
    NOT_CONVERGED = "the chains did not converge, so the probabilities are rough"
    HAS_FAILED_RUNS = "some of its runs failed"

    # On an estimate of a leaderboard, a profile or a probability of improvement.
    NO_SCORE = "it has no score"
    NO_COMMON_DATASET = "the algorithms have no dataset in common"
    NO_RIVAL = "there is no other algorithm to compare with"
    NO_INTERVAL_ONE_DATASET = "no interval: one dataset cannot show how datasets vary"
    NO_INTERVAL_ONE_SCORE = "no interval: a single score, run or cluster cannot show how they vary"
    NO_INTERVAL_UNKNOWN_RATIO = "no interval: the test/train ratio is unknown"
    NO_INTERVAL_NO_SPREAD = "no interval: the values that decide it do not vary"
    SCORED_BY_ONE_RUN = "a single run scored the items, so variation between runs is not counted"
    BASELINE = "the baseline, whose value is fixed"
    CLEAN_SWEEP = "some algorithms never lost to those below them, so those gaps could be any wider"
    LARGE_SCALES_DOMINATE = "the datasets' scales differ, so those with large scores dominate"


class PublishedP(NamedTuple):
    """The note on a TIE that the published test, which has no safeguard, calls significant."""

    test: str
    p_value: float
    p_adjusted: float

    def __str__(self) -> str:
        p = f"p = {self.p_value:.3g}"
        if self.p_adjusted != self.p_value:
            p += f", adjusted {self.p_adjusted:.3g}"
        return f"only the published {self.test} is significant ({p})"


class DatasetsLeftOut(NamedTuple):
    datasets: int

    def __str__(self) -> str:
        return f"{counted(self.datasets, 'dataset')} left out, on which some algorithm has no score"


class UnitsLacking(NamedTuple):
    """The note on an algorithm that lacks some folds or items."""

    units: int
    unit: str

    def __str__(self) -> str:
        return f"it lacks {counted(self.units, self.unit)} that others have"
