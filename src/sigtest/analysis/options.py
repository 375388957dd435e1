"""The options of an analysis, checked once."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

from sigtest.analysis.catalogue import (
    BAYES_TESTS,
    CORRECTION_NAMES,
    OMNIBUS_TESTS,
    PAIR_TESTS,
    misfit,
)
from sigtest.errors import ResultsError
from sigtest.stats.arguments import check_flag, check_positive, check_probability


@dataclass(frozen=True)
class Options:
    test: str = "auto"
    correction: str = "holm"
    significance_level: float = 0.05
    higher_better: bool | Mapping[Hashable, bool] | None = None
    by: Hashable | Sequence[Hashable] | None = None
    family: str = "each"
    n_train: float | None = None
    n_test: float | None = None
    tie_correction: bool = True
    draws: int = 50_000
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.correction, str) or self.correction not in CORRECTION_NAMES:
            raise misfit("correction", self.correction, "is unknown", CORRECTION_NAMES)
        if self.family not in ("each", "all"):
            raise misfit("family", self.family, "is unknown", ("each", "all"))
        for name, least in (("draws", 1), ("seed", 0)):
            value = getattr(self, name)
            if not isinstance(value, Integral) or int(value) < least:
                raise ResultsError(f"{name}= must be a whole number from {least}, not {value!r}.")
        try:
            self._check_values()
        except ValueError as error:
            raise ResultsError(str(error)) from None

    def _check_values(self) -> None:
        check_probability("significance_level=", self.significance_level)
        check_flag("tie_correction=", self.tie_correction)
        for name in ("n_train", "n_test"):
            if getattr(self, name) is not None:
                check_positive(f"{name}=", getattr(self, name))
        if isinstance(self.higher_better, Mapping):
            for flag in self.higher_better.values():
                check_flag("Each value of higher_better=", flag)
        elif self.higher_better is not None:
            check_flag("higher_better=", self.higher_better)

    def check_test_is_known(self) -> None:
        known = dict.fromkeys(["auto", *PAIR_TESTS, *OMNIBUS_TESTS, *BAYES_TESTS])
        if not isinstance(self.test, str) or self.test not in known:
            raise misfit("test", self.test, "is unknown", known)
