"""The critical-difference diagram in LaTeX's own picture environment, which needs no package."""

import math
from itertools import pairwise

from sigtest.analysis.findings import Findings
from sigtest.plots.critical_difference_layout import Diagram, Point, content_of, lay_out
from sigtest.report.writers.tex_text import as_float, ems, escape, paragraph

_POINTS = 72.27  # an inch
# In inches. A page's is that of the narrowest one-column styles, since a picture cannot shrink.
_WIDTHS, _HEIGHT = {"column": 3.0, "page": 4.75}, 5.5
_MOST_IN_A_COLUMN, _LONGEST = 12, 13  # algorithms, and the ems of a name


def figure(findings: Findings, caption: list[str], label: str, width: str | None) -> str:
    """``caption`` holds a title and whatever the diagram's own caption is to end with."""
    content = content_of(findings)
    roomy = len(content.names) <= _MOST_IN_A_COLUMN and max(map(ems, content.names)) <= _LONGEST
    width = width or ("column" if roomy else "page")
    diagram = lay_out(findings, _inches, width=_WIDTHS[width], height=_HEIGHT, caption=False)
    title, *rest = caption
    text = " ".join([f"{title}.", *content.caption(len(diagram.elbows)), *rest])
    titled = rf"\caption[{{{paragraph(title)}}}]{{{paragraph(text)}}}\label{{{label}}}"
    lines = [r"\centering\setlength{\unitlength}{1pt}", *_picture(diagram), titled]
    return as_float("figure", width, lines)


def _inches(text: str, points: float) -> float:
    # Computer Modern's letters widen as they get smaller.
    return ems(text) * points / _POINTS * math.pow(7 / points, 0.45)


def _picture(diagram: Diagram) -> list[str]:
    def put(x: float, y: float, what: str) -> str:
        return rf"\put({x * _POINTS:.1f},{(diagram.height - y) * _POINTS:.1f}){{{what}}}"

    def line(points: list[Point]) -> str:
        return "".join(
            put(min(x, x2), max(y, y2), _segment(abs(x2 - x), abs(y2 - y)))
            for (x, y), (x2, y2) in pairwise(points)
        )

    size = f"{diagram.width * _POINTS:.1f},{diagram.height * _POINTS:.1f}"
    lines = [rf"\begin{{picture}}({size})", r"\linethickness{0.3pt}", *map(line, diagram.elbows)]
    ticks = [[(x, y - 0.025), (x, y + 0.025)] for x, y in diagram.ruler]
    lines += [r"\linethickness{0.6pt}", "".join(map(line, [*diagram.scale, diagram.ruler, *ticks]))]
    lines.append(r"\linethickness{1.8pt}")
    for bar in diagram.bars:
        dots = [(diagram.x(rank), bar.y) for rank in bar.ranks]
        lines.append(line([dots[0], dots[-1]]) + "".join(put(*dot, r"\circle*{3}") for dot in dots))
    for label in diagram.labels:
        points = int(label.size)
        text = rf"\fontsize{{{points}}}{{{points}}}\selectfont\strut {escape(label.text)}"
        lines.append(put(label.x, label.y, rf"\makebox(0,0)[{label.align[0]}]{{{text}}}"))
    return [*lines, r"\end{picture}"]


def _segment(across: float, up: float) -> str:
    direction, length = ("1,0", across) if across > up else ("0,1", up)
    return rf"\line({direction}){{{length * _POINTS:.1f}}}"
