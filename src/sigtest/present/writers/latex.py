"""LaTeX for ``\\input``. It needs booktabs alone, so large tables are cut to fit a page."""

import re

from sigtest.present.content import Cell, Table, fit_columns
from sigtest.present.document import Document
from sigtest.present.values import pieces

_PREAMBLE = (
    "% Needs \\usepackage{booktabs}. Names outside the Latin script need XeLaTeX or LuaLaTeX,\n"
    "% with a font that has them."
)
_SYMBOLS = "αβγδεζηθκλμνξπρστφχψωΓΔΘΛΠΣΦΩ≤≥≈∞"
_MACROS = """alpha beta gamma delta varepsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau
phi chi psi omega Gamma Delta Theta Lambda Pi Sigma Phi Omega leq geq approx infty"""
_ESCAPES = str.maketrans(
    {c: f"\\{c}" for c in "&%$#_{}"}
    # After a row's closing \\, a bare [ or * would be read as part of that command.
    | {c: f"{{{c}}}" for c in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "±": r"$\pm$",
        "▲": r"$\uparrow$",
        "▼": r"$\downarrow$",
    }
    # pdfLaTeX stops at these, which are common in the names of algorithms.
    | {c: f"$\\{name}$" for c, name in zip(_SYMBOLS, _MACROS.split(), strict=True)}
    | {"−": "$-$"}
)
# In digits and lines of \scriptsize, on the standard article page.
_ROOM, _WIDEST, _LINES = 84, 32, 52
_MARGINS, _GAP = 16, 1.5
_FLOATS_AT_ONCE = 8


def write(document: Document) -> bytes:
    blocks, floats = [_PREAMBLE], 0
    for chapter in document.chapters:
        if chapter.title:
            blocks.append(rf"\paragraph{{{_escape(chapter.title)}}}")
        blocks += [_escape(" ".join(chapter.summary)), _escape(chapter.methods)]
        for table in chapter.tables:
            for piece in _floats(table, chapter.title):
                floats += 1
                # LaTeX gives up when too many floats wait for a place.
                blocks.append(piece + "\n\\clearpage" * (floats % _FLOATS_AT_ONCE == 0))
    return ("\n\n".join(blocks) + "\n").encode()


def _escape(text: str) -> str:
    """The text itself, with no ligatures, and with places to break a word too long for a column."""
    words = [pieces(word) if _width(word) > _WIDEST else [word] for word in text.split(" ")]
    escaped = " ".join(r"\hspace{0pt}".join(p.translate(_ESCAPES) for p in word) for word in words)
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)


def _floats(table: Table, part: str) -> list[str]:
    rows = [[table.lines(cell) for cell in row] for row in table.rows + table.footer]
    needs = [
        max(_width(name), *(_width(line) for row in rows for line in row[i]))
        for i, name in enumerate(table.header)
    ]
    name = f"{table.title}, {part}" if part else table.title
    widths = [min(need, _WIDEST) for need in needs]
    # A table that is only a little too wide reads better whole, reaching into the margins.
    across = _ROOM + _MARGINS * (sum(widths) + _GAP * len(widths) <= _ROOM + _MARGINS)
    floats: list[str] = []
    for columns in fit_columns(widths, table.labels, across, _GAP):
        kinds = "".join(_kind(table, i, wrapped=needs[i] > _WIDEST) for i in columns)
        room = _LINES - max(_height([table.header[i]]) for i in columns)
        heights = [max(_height(row[i]) for i in columns) + bool(table.stacked) / 2 for row in rows]
        for page in _pages(heights, room):
            caption = f"{name} (continued)." if floats else f"{name}. {' '.join(table.caption)}"
            lines = [
                r"\begin{table}[htbp]",
                rf"\caption{{{_escape(caption)}}}",
                r"\smallskip\centering\scriptsize\setlength{\tabcolsep}{3pt}",
                rf"\makebox[\linewidth]{{\begin{{tabular}}{{{kinds}}}",
                r"\toprule",
                " & ".join(_line(table.header[i]) for i in columns) + r" \\",
                r"\midrule",
            ]
            for at in page:
                if at > page[0] and (at == len(table.rows) or table.stacked):
                    lines.append(r"\addlinespace" if table.stacked else r"\midrule")
                cells = (
                    table.rows[at] if at < len(table.rows) else table.footer[at - len(table.rows)]
                )
                lines.append(" & ".join(_cell(cells[i], rows[at][i]) for i in columns) + r" \\")
            floats.append("\n".join([*lines, r"\bottomrule", r"\end{tabular}}", r"\end{table}"]))
    return floats


def _width(text: str) -> float:
    """In digits, roughly."""
    return sum(
        0.6 if c in " .,:;()ijlt" else 1.5 if c.isupper() or c in "±=<+mw" else 1 for c in text
    )


def _height(lines: list[str]) -> int:
    """In lines. Wrapped text seldom fills its column."""
    widths = map(_width, lines)
    return sum(1 if width <= _WIDEST else int(1.5 * width / _WIDEST) + 1 for width in widths)


def _pages(heights: list[float], room: float) -> list[list[int]]:
    pages: list[list[int]] = []
    left = 0.0
    for row, height in enumerate(heights):
        if height > left:
            pages.append([])
            left = room
        pages[-1].append(row)
        left -= height
    return pages


def _kind(table: Table, column: int, *, wrapped: bool) -> str:
    if wrapped:
        return f"p{{{_WIDEST // 2 + 1}em}}"
    return "l" if column < table.labels else "c" if table.stacked else "r"


def _line(text: str) -> str:
    return r"\rightskip=0pt plus 1fil\relax " * (_width(text) > _WIDEST) + _escape(text)


def _cell(cell: Cell, lines: list[str]) -> str:
    if cell.values[0].number is None:
        return _line(lines[0])
    first, *rest = map(_escape, lines)
    text = re.sub("^-", "$-$", first)
    if rest:
        text = r"\begin{tabular}{@{}c@{}}" + r" \\ ".join([text, *rest]) + r"\end{tabular}"
    return rf"\textbf{{{text}}}" if cell.bold else text
