"""What the plots share: a place to draw, and text that is never read as mathematics."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.textpath import text_to_path

from sigtest.present.palette import LOOKS
from sigtest.present.values import pieces

SIZE, SMALL = 9.0, 7.5  # points
LINE = 0.135  # inches, for a line of small text

Target = Axes | Figure | None


def axes_for(target: Target, width: float, height: float, *, bare: bool = False) -> Axes:
    """The user's Axes, or new ones of this size in inches. ``bare`` ones fill their figure."""
    if isinstance(target, Axes):
        return target
    if target is None:
        from matplotlib import pyplot

        target = pyplot.figure()
    target.set_size_inches(width, height)
    target.set_layout_engine("none" if bare else "constrained")
    return target.add_axes((0, 0, 1, 1)) if bare else target.add_subplot()


class Lettering:
    """Fonts that cover some names, and the keywords that keep text literal."""

    def __init__(self, names: Iterable[object]) -> None:
        self._families = list(rcParams["font.family"])
        usual = font_manager.get_font(font_manager.findfont(FontProperties()))
        rare = {c for name in names for c in str(name) if not usual.get_char_index(ord(c))}
        found = set(map(_family_with, rare))
        self._families += sorted(filter(None, found))
        self.complete = None not in found

    def __call__(self, size: float = SIZE, **more: Any) -> dict[str, Any]:
        return {
            "fontfamily": self._families,
            "fontsize": size,
            "parse_math": False,
            "usetex": False,
            **more,
        }

    def width(self, texts: Iterable[str], size: float = SIZE) -> float:
        """The widest text, in inches."""
        font = FontProperties(family=self._families, size=size)
        points = (text_to_path.get_text_width_height_descent(t, font, False)[0] for t in texts)
        return float(max(points, default=0.0)) / 72

    def wrap(self, text: str, inches: float, size: float = SMALL) -> list[str]:
        lines: list[str] = []
        for word in text.split():
            first, *rest = [word] if self.width([word], size) <= inches else pieces(word)
            for piece in (f" {first}", *rest):
                if lines and self.width([lines[-1] + piece], size) <= inches:
                    lines[-1] += piece
                else:
                    lines.append(piece.lstrip())
        return lines

    def legend(self, ax: Axes, entries: dict[int, str], **place: Any) -> None:
        """Verdict markers with these texts, which are set afterwards so that none is dropped."""
        handles = [
            Line2D([], [], ls="", marker=LOOKS[v].marker, color=LOOKS[v].colour, ms=5)
            for v in entries
        ]
        legend = ax.legend(
            handles, ["x"] * len(handles), fontsize=SMALL, handletextpad=0.2, **place
        )
        for text, words in zip(legend.get_texts(), entries.values(), strict=True):
            text.set(text=words, **self(SMALL))


@cache
def _family_with(character: str) -> str | None:
    fonts = {
        font.fname: font.name for font in font_manager.fontManager.ttflist if font.weight == 400
    }
    # Last Resort claims every character, but draws only boxes.
    for path, name in sorted(fonts.items(), key=lambda item: ("Sans" not in item[1], item[1])):
        if "Last Resort" not in name and font_manager.get_font(path).get_char_index(ord(character)):
            return name
    return None
