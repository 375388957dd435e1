"""The font of a plot: how to draw a text literally, and how wide it will be.

matplotlib falls back only to the font families that it is given, and draws a box for a character
that none of them has. So this module looks for an installed font for each such character.
"""

from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from matplotlib import font_manager, rcParams
from matplotlib.font_manager import FontProperties

_BUNDLED_FAMILY = "DejaVu Sans"  # it comes with matplotlib
_LAST_RESORT = "Last Resort High-Efficiency"  # from matplotlib 3.11; it draws only boxes
_HINTING = 1.04  # at a screen's resolution, text comes out a little wider than its outlines


class Font:
    """The font and text colour of matplotlib's settings.

    With ``fixed_style`` the settings are ignored, so that a report looks the same for everyone.
    """

    def __init__(self, *, fixed_style: bool = False) -> None:
        self.colour = "black" if fixed_style else rcParams["text.color"]
        self._families = [_BUNDLED_FAMILY] if fixed_style else list(rcParams["font.family"])
        self._final_families = ["sans-serif", *_last_resort()] if fixed_style else []
        regular = FontProperties(family=self._families, style="normal", weight="normal")
        self._file = font_manager.findfont(regular)

    def style(self, text: str, size: float, **overrides: Any) -> dict[str, Any]:
        """Return the keywords for a matplotlib ``Text``, under which ``$`` is not mathematics."""
        fallbacks = {_glyph(self._file, character).family for character in set(text)}
        families = [*self._families, *sorted(filter(None, fallbacks)), *self._final_families]
        return {
            "fontfamily": families,
            "fontsize": size,
            "fontweight": "normal",
            "fontstyle": "normal",
            "color": self.colour,
            "parse_math": False,
            "usetex": False,
            **overrides,
        }

    def width(self, text: str, size: float) -> float:
        """Return the width in inches of one line of text, at a size in points."""
        return _HINTING * _width_in_ems(self._file, text) * size / 72

    def can_draw(self, texts: Iterable[str]) -> bool:
        """Tell whether every character of the texts is in some installed font."""
        return all(_glyph(self._file, character).family is not None for character in "".join(texts))


class _Glyph(NamedTuple):
    family: str | None  # the fallback that has it: "" if none is needed, None if none is installed
    ems: float  # its width, as a multiple of the font size


@lru_cache(maxsize=4096)
def _width_in_ems(font_file: str, text: str) -> float:
    # Shortening long names measures thousands of strings. Adding up cached widths does that ten
    # times as fast as matplotlib, which lays out each string afresh.
    return sum(_glyph(font_file, character).ems for character in text)


@cache
def _glyph(font_file: str, character: str) -> _Glyph:
    """Find the character in this font, or else in the first installed font that has it."""
    for file, family in [(font_file, ""), *_installed_fonts()]:
        font = font_manager.get_font(file)
        if font.get_char_index(ord(character)):
            font.set_size(100, 72)
            # FreeType counts in 65,536ths of a pixel, and an em is now 100 pixels.
            return _Glyph(family, font.load_char(ord(character)).linearHoriAdvance / 65536 / 100)
    return _Glyph(None, 1.2)


@cache
def _installed_fonts() -> list[tuple[str, str]]:
    """List the file and family of each regular font, with the sans-serif ones first."""
    fonts = sorted(
        (font.name != _BUNDLED_FAMILY, "Sans" not in font.name, font.name, font.fname)
        for font in font_manager.fontManager.ttflist
        if font.weight == 400 and font.style == "normal" and font.name != _LAST_RESORT
    )
    # A file can hold several fonts, of which only the first is read.
    files = dict.fromkeys(file for *_, file in fonts)
    return [(file, font_manager.get_font(file).family_name) for file in files]


@cache
def _last_resort() -> list[str]:
    """Return the family that draws a box for any character, if this matplotlib has it.

    Naming it avoids the warning about missing glyphs, which a report gives in its own words.
    """
    return [name for name in font_manager.get_font_names() if name == _LAST_RESORT]
