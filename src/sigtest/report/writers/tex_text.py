"""Any text as LaTeX source that prints it, under pdfLaTeX with no package."""

import re
import unicodedata
from functools import cache

_OWN = (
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
        "−": "$-$",
        "–": r"\textendash{}",
        "▲": r"$\uparrow$",
        "▼": r"$\downarrow$",
    }
)
# LaTeX's default font encoding lacks these, and T1 has them.
_IN_T1 = r"{\fontencoding{T1}\selectfont%s}"
_T1_CHARACTERS = "ÐðÞþĐđŊŋ«»„\u2039\u203a\u201a\u02db"
# Each combining mark: its accent, and the one of mathematics, which can stand on another.
_ABOVE = {
    "\u0300": ("`", "grave"),
    "\u0301": ("'", "acute"),
    "\u0302": ("^", "hat"),
    "\u0303": ("~", "tilde"),
    "\u0304": ("=", "bar"),
    "\u0306": ("u", "breve"),
    "\u0307": (".", "dot"),
    "\u0308": ('"', "ddot"),
    "\u030a": ("r", "mathring"),
    "\u030b": ("H", "ddot"),
    "\u030c": ("v", "check"),
}
_ELSEWHERE = {
    "\u0309": r"$\mathop{\mbox{%s}}\limits^{\smash{,}}$",
    "\u031b": r"{%s\kern-.1em'}",
    "\u0323": r"\d{%s}",
    "\u0326": r"\textcommabelow{%s}",
    "\u0327": r"\c{%s}",
    "\u0328": _IN_T1 % r"\k{%s}",
    "\u0331": r"\b{%s}",
}
# Where pylatexenc's entry does not compile by itself.
_MENDED = {"ɛ": r"$\varepsilon$", "\u03d2": r"$\Upsilon$", "♭": r"$\flat$", "♮": r"$\natural$"}
_MENDED |= {"♯": r"$\sharp$", "⊏": "", "⊐": "", "⟿": ""}
_OTHER_SCRIPTS = re.compile(r"[\u0400-\u1cff\u2e80-\ud7ff\ufe70-\uffef\U00020000-\U0003ffff]")
_LETTER_AND_MARKS = re.compile(r".[\u0300-\u036f]+|[^0-9A-Za-z ]")

# In ems of Computer Modern at 7 points, which is wider than most fonts of papers.
_EMS = (
    dict.fromkeys(".,:;!'|il[]", 0.33)
    | dict.fromkeys(" jf-", 0.39)
    | dict.fromkeys("()rstI", 0.45)
    | dict.fromkeys("0123456789/acegosz", 0.57)
    | dict.fromkeys("bdhknpquvxyJS_", 0.63)
    | dict.fromkeys("ABCDEFGHKLNOPQRTUVXYZw", 0.84)
    | dict.fromkeys("±−+=<>", 0.9)
)
_WIDE = 1.05


def ems(text: str) -> float:
    """How wide the text is set, erring towards too wide."""
    return sum(_EMS.get(character) or _rare_ems(character) for character in text)


def pieces(text: str, longest: int) -> list[str]:
    """The text cut where a name may break: after punctuation, and before a capital."""
    words = re.split(r"(?<=[a-z])(?=[A-Z].)|(?<=[ _/,;=(-])(?=\w)|(?<=\.)(?=[^\W\d])", text)
    return [piece for word in words for piece in re.findall(f".{{1,{longest}}}", word)]


def paragraph(text: str) -> str:
    """Escape running text, with true minus signs and breaks in words too long for a column."""
    words = with_minus_signs(text).split(" ")
    return " ".join(
        r"\hspace{0pt}".join(map(escape, pieces(word, 20))) if ems(word) > 14 else escape(word)
        for word in words
    )


def escape(text: str) -> str:
    """LaTeX that prints the text with no ligatures. Other scripts need XeLaTeX or LuaLaTeX."""
    composed = unicodedata.normalize("NFC", text)
    escaped = _LETTER_AND_MARKS.sub(lambda match: _source(match[0]), composed)
    return re.sub(r"([-',])(?=\1)", r"\1{}", escaped)


def with_minus_signs(text: str) -> str:
    return re.sub(r"(?<![^ (])-(?=\d)", "−", text)


def _rare_ems(character: str) -> float:
    return 5.0 if _source(character).startswith("{[U+") else _WIDE


@cache
def _source(character: str) -> str:
    if character in _OWN or character.isascii():
        return _OWN.get(character, character)
    if _OTHER_SCRIPTS.match(character):
        return character
    base, *marks = list(unicodedata.normalize("NFD", character))
    if marks and (base.isalpha() or len(character) > 1):
        return _accented(base, marks)
    return _symbol(character)


def _accented(base: str, marks: list[str]) -> str:
    above = [_ABOVE[mark] for mark in marks if mark in _ABOVE]
    source = r"\i" if base == "i" and above else _source(base)
    for level, (accent, mathematical) in enumerate(above):
        if level == 0 and base.isascii():
            source = rf"\{accent}{{{source}}}"
        else:
            source = rf"$\{mathematical}{{\mbox{{{source}}}}}$"
    for mark in marks:
        source = _ELSEWHERE.get(mark, "%s") % source
    return source


def _symbol(character: str) -> str:
    """A symbol from pylatexenc's table. If its package is not loaded, its code point prints."""
    from pylatexenc.latexencode import get_builtin_uni2latex_dict

    if unicodedata.category(character) in ("Cf", "Mn"):
        return ""  # it has no shape of its own
    code = f"{{[U+{ord(character):04X}]}}"
    source = _MENDED.get(character, get_builtin_uni2latex_dict().get(ord(character)))
    if not source:
        plain = unicodedata.normalize("NFKC", character)
        return code if plain == character else escape(plain)
    if character in _T1_CHARACTERS:
        return _IN_T1 % source
    source = f"{{{source}}}"
    for macro in dict.fromkeys(re.findall(r"\\(?!ensuremath)[A-Za-z]+", source)):
        source = rf"{{\ifdefined{macro}{source}\else{code}\fi}}"
    return source


def as_float(kind: str, width: str, lines: list[str]) -> str:
    """Wrap lines in a "table" or "figure" float, across a column or the page."""
    environment, positions = (f"{kind}*", "tp") if width == "page" else (kind, "htbp")
    return "\n".join([rf"\begin{{{environment}}}[{positions}]", *lines, rf"\end{{{environment}}}"])
