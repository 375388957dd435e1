"""LaTeX for ``\\input``. It needs booktabs alone."""

import re

from sigtest.errors import misfit
from sigtest.options import Typesetting, declared
from sigtest.report.cells import Sentence
from sigtest.report.document import Chapter, Document
from sigtest.report.writers import tex_tables
from sigtest.report.writers.bibtex import key
from sigtest.report.writers.tex_text import paragraph

_PREAMBLE = (
    "% Needs \\usepackage{booktabs} and a LaTeX from 2020 on. Scripts other than Latin and Greek\n"
    "% need XeLaTeX or LuaLaTeX, with a font that has them."
)
_WIDTHS = declared(Typesetting)["width"].choices
_FLOATS_AT_ONCE = 30  # LaTeX gives up when 52 wait for a place


def write(document: Document, label: str | None = None, width: str | None = None) -> bytes:
    if width is not None and width not in _WIDTHS:
        raise misfit("width", width, "is not a width of a LaTeX float", _WIDTHS)
    stem = re.sub(r"[^\w :./+=,-]", "-", str(label or "tab:sigtest"))
    blocks, waiting = [f"{_PREAMBLE}\n{tex_tables.FITTING}"], 0
    for chapter in document.chapters:
        number, title = chapter.number, chapter.title if len(document.chapters) > 1 else ""
        blocks += _prose(chapter, title)
        for piece in _floats(chapter, title, f"{stem}-{number + 1}" if number else stem, width):
            blocks.append(piece)
            waiting += 1
            if waiting % _FLOATS_AT_ONCE == 0:
                blocks.append(r"\clearpage")
    return ("\n\n".join(blocks) + "\n").encode()


def _prose(chapter: Chapter, part: str) -> list[str]:
    texts = [paragraph(" ".join(chapter.summary))] if chapter.summary else []
    if chapter.method:
        texts.append(
            "% The citations are in the report's .bib. With natbib they stand in parentheses.\n"
            "\\ifdefined\\citep\\let\\cite\\citep\\fi\n" + "\n".join(map(_cited, chapter.method))
        )
    if texts and part:
        texts[0] = f"\\noindent\\textbf{{{paragraph(part)}.}}\n{texts[0]}"
    return [f"\\begin{{sloppypar}}\n{text}\n\\end{{sloppypar}}" for text in texts]


def _cited(sentence: Sentence) -> str:
    keys = ",".join(map(key, sentence.sources))
    return paragraph(sentence.text) + (rf"~\cite{{{keys}}}." if keys else ".")


def _floats(chapter: Chapter, part: str, stem: str, width: str | None) -> list[str]:
    """The main table has the label itself, and each other float the label and its section."""
    sections = [table.section for table in chapter.tables]
    main = "datasets" if "datasets" in sections else next(iter(sections), "diagram")

    def label(section: str) -> str:
        return stem if section == main else f"{stem}-{section}"

    def name(title: str) -> str:
        return f"{title}, {part}" if part else title

    floats = []
    if chapter.has_diagram:
        from sigtest.report.writers.tex_diagram import figure

        ranked, caption = chapter.ranked, [name("Mean ranks"), *chapter.diagram_caption]
        floats.append(figure(ranked.findings, caption, label("diagram"), width))
    elif chapter.diagram_caption:
        floats.append(f"% {paragraph(' '.join(chapter.diagram_caption))}")
    for table in chapter.tables:
        floats += tex_tables.floats(table, name(table.title), label(table.section), width)
    return floats
