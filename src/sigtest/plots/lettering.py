"""Text that is never read as mathematics, in fonts that have its characters."""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.font_manager import FontProperties

_OWN_FAMILY = "DejaVu Sans"  # it comes with matplotlib
_LAST_RESORT = "Last Resort High-Efficiency"  # from matplotlib 3.11; it draws only boxes
_HINTING = 1.04  # on a screen's few pixels, text comes out a little wider than its outlines


class Lettering:
    """In the user's font and colour, or in ``fixed`` ones that make every report the same."""

    def __init__(self, *, fixed: bool = False) -> None:
        self._families = [_OWN_FAMILY] if fixed else list(rcParams["font.family"])
        self._last = ["sans-serif", *_last_resort()] if fixed else []
        self.ink = "black" if fixed else rcParams["text.color"]
        upright = FontProperties(family=self._families, style="normal", weight="normal")
        self._font = font_manager.findfont(upright)

    def __call__(self, text: str, size: float, **more: Any) -> dict[str, Any]:
        """The keywords with which to draw this text."""
        fallbacks = {_glyph(self._font, character)[0] for character in set(text)}
        return {
            "fontfamily": [*self._families, *sorted(filter(None, fallbacks)), *self._last],
            "fontsize": size,
            "fontweight": "normal",
            "fontstyle": "normal",
            "color": self.ink,
            "parse_math": False,
            "usetex": False,
            **more,
        }

    def width(self, text: str, size: float) -> float:
        """Of one line, in inches."""
        return _HINTING * _ems(self._font, text) * size / 72

    def covers(self, texts: Iterable[str]) -> bool:
        """Whether some font of this machine has each character."""
        return all(_glyph(self._font, character)[0] is not None for character in "".join(texts))


@lru_cache(maxsize=4096)
def _ems(usual: str, text: str) -> float:
    return sum(_glyph(usual, character)[1] for character in text)


@cache
def _glyph(usual: str, character: str) -> tuple[str | None, float]:
    """The family to add for a character ("" for none, None if none has it), and its ems."""
    for path, family in [(usual, ""), *_installed()]:
        font = font_manager.get_font(path)
        if font.get_char_index(ord(character)):
            font.set_size(100, 72)
            return family, font.load_char(ord(character)).linearHoriAdvance / 65536 / 100
    return None, 1.2


@cache
def _installed() -> list[tuple[str, str]]:
    """The file and family of each regular font, sans-serif first."""
    fonts = sorted(
        (font.name != _OWN_FAMILY, "Sans" not in font.name, font.name, font.fname)
        for font in font_manager.fontManager.ttflist
        if font.weight == 400 and font.style == "normal" and font.name != _LAST_RESORT
    )
    # A collection's file stands for its first font.
    paths = dict.fromkeys(path for *_, path in fonts)
    return [(path, font_manager.get_font(path).family_name) for path in paths]


@cache
def _last_resort() -> list[str]:
    """Named, it draws without the warning that a report gives in its own words."""
    return [name for name in font_manager.get_font_names() if name == _LAST_RESORT]
