"""The result of comparing two algorithms."""

import math
from dataclasses import dataclass, fields
from enum import Enum
from typing import Any, Protocol, Self

_DIALECT = "https://json-schema.org/draft/2020-12/schema"


class _Row(Protocol):
    def __getitem__(self, name: str, /) -> Any: ...


class SignificanceLevel(str, Enum):  # noqa: UP042 (a StrEnum's values must be its strings)
    """A verdict, seen from x. Each member is also a string equal to its name.

    Examples
    --------
    >>> SignificanceLevel.WIN == "WIN", SignificanceLevel.LOSS.value
    (True, -1)
    """

    _value_: int

    TIE = 0
    WIN = 1
    LOSS = -1

    def __new__(cls, value: int) -> Self:
        member = str.__new__(cls, ("TIE", "WIN", "LOSS")[value])
        member._value_ = value
        return member

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"

    @classmethod
    def _missing_(cls, value: object) -> Self | None:
        return cls.__members__.get(value) if isinstance(value, str) else None

    @classmethod
    def get_parameter_schema(cls) -> dict[str, Any]:
        """The JSON Schema of a verdict, which JSON holds by name."""
        names = list(cls.__members__)
        return {"$schema": _DIALECT, "title": cls.__name__, "type": "string", "enum": names}


@dataclass(frozen=True)
class PairedStats:
    """One comparison of x with y.

    Attributes
    ----------
    x_mean, y_mean, x_std, y_std : float
        Over the complete pairs, with ddof=1.
    diff_mean : float
        The mean of x − y.
    diff_std : float
        The standard deviation of x − y; for the corrected test, the corrected standard error.
    t_statistic : float
        t, or for Wilcoxon's test the z-score of the rank sum. Positive where x is larger.
    p_value : float
        Two-sided.
    correlation : float
        Pearson's; 0.0 where either side is constant.
    significance : SignificanceLevel
        The verdict for x.
    n : int
        The pairs used. Wilcoxon's test leaves out zero differences.

    Examples
    --------
    >>> import sigtest
    >>> row = sigtest.load_example().sigtest.paired("rf", "tree").iloc[0]
    >>> PairedStats.from_row(row).x_better()
    True
    """

    x_mean: float
    y_mean: float
    x_std: float
    y_std: float
    diff_mean: float
    diff_std: float
    t_statistic: float
    p_value: float
    correlation: float
    significance: SignificanceLevel
    n: int

    def is_significant(self) -> bool:
        """Whether either algorithm was shown to be better."""
        return self.significance != SignificanceLevel.TIE

    def x_better(self) -> bool:
        """Whether x is significantly better."""
        return self.significance == SignificanceLevel.WIN

    def y_better(self) -> bool:
        """Whether y is significantly better."""
        return self.significance == SignificanceLevel.LOSS

    @classmethod
    def from_row(cls, row: _Row | tuple[Any, ...]) -> Self:
        """Build one from a row of a result frame: a Series, a mapping or a named tuple."""
        cells: Any = row._asdict() if hasattr(row, "_asdict") else row
        if math.isnan(cells["p_value"]):
            raise ValueError("This pair could not be tested, so it has no verdict. See its note.")
        kinds: dict[str, Any] = {field.name: field.type for field in fields(cls)}
        return cls(**{name: kind(cells[name]) for name, kind in kinds.items()})

    @classmethod
    def get_parameter_schema(cls) -> dict[str, Any]:
        """The JSON Schema of ``dataclasses.asdict(stats)``."""
        verdict = SignificanceLevel.get_parameter_schema()
        del verdict["$schema"]
        kinds: dict[Any, dict[str, Any]] = {
            float: {"type": "number"},
            int: {"type": "integer"},
            SignificanceLevel: verdict,
        }
        properties = {field.name: dict(kinds[field.type]) for field in fields(cls)}
        return {
            "$schema": _DIALECT,
            "title": cls.__name__,
            "type": "object",
            "properties": properties,
            "required": list(properties),
            "additionalProperties": False,
        }
