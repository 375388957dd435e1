"""``read_results`` and ``from_wide``: from files or a wide frame to long results."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import pandas as pd

from sigtest.columns.names import find_column, role_of
from sigtest.columns.results import check_results
from sigtest.errors import Keyword, ResultsError
from sigtest.io.cv_results import SPLIT_SCORE, search_table
from sigtest.io.formats.files import about, read_sheet
from sigtest.io.formats.header_row import is_search, is_weka
from sigtest.io.formats.records import frame_sheet
from sigtest.io.formats.weka import weka_roles, with_options_in_names
from sigtest.io.joining import PATH_COLUMNS, path_labels, with_labels
from sigtest.io.labels import read_other, read_scores
from sigtest.io.long_table import only_runs, typed_frame
from sigtest.io.raw_table import Sheet, canonical
from sigtest.io.request import Request, is_stated_size, requested
from sigtest.io.selection import Selection
from sigtest.io.wide.header import has_two_rows
from sigtest.io.wide.melt import melted
from sigtest.options import Layout, ReadOptions, WideOptions, declared
from sigtest.paths import expanded

_Path = str | os.PathLike[str]


class Loaded(NamedTuple):
    """Results under the file's own column names, with each row's file and line as the index."""

    frame: pd.DataFrame
    named: dict[str, Any]  # the roles that the columns' names do not tell
    other_sheets: Sequence[str] = ()

    def standardised(self) -> pd.DataFrame:
        return check_results(self.frame, self.named).standardised()


def read_results(path: _Path | Iterable[_Path], **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Read results files into a long frame with the standard column names.

    Other columns are kept. A score column with another name leaves that name as the metric.

    Parameters
    ----------
    path : str, path, or several
        CSV or TSV (also .gz, .bz2, .xz or .zip), a workbook, Parquet, JSON or ARFF. Weka's results
        and scikit-learn's ``cv_results_`` are known by their columns. Several files are joined,
        with the part of their paths that differs as the column ``file``.
    algorithm, dataset, repeat, fold, run, item, cluster, score, metric, n_train, n_test : optional
        The columns that have other names. None ignores a role. A size may be a number instead.
    wide : bool
        The scores are spread over several columns. ``score`` then names what they measure.
    rows, columns : str, optional
        What a wide table's axes are, as in ``from_wide``. Either implies ``wide``.
    where : mapping, text or list, optional
        The rows to keep, such as ``{"status": "FINISHED"}`` or ``"fold!=Mean"``.
    ignore : column name or list, optional
        Columns to leave out.
    sheet : str or int, optional
        A workbook's sheet, by name or from 0. Needed only where several hold results.
    decimal : "." or ",", optional
        Needed only where numbers could be read two ways.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("runs.csv").write_text("Model;Fold;RMSE\\nrf;1;0,31\\nrf;2;0,35\\n")
    >>> read_results("runs.csv")
      algorithm  fold  score metric
    0        rf     1   0.31   RMSE
    1        rf     2   0.35   RMSE
    """
    single = isinstance(path, str | os.PathLike) or not isinstance(path, Iterable)
    paths: list[Any] = [path] if single else list(path)  # type: ignore[arg-type]
    if isinstance(path, pd.DataFrame) or not all(isinstance(p, str | os.PathLike) for p in paths):
        raise TypeError(f"Expected the path of a file, or several, not a {type(path).__name__}.")
    if not paths:
        raise ResultsError("The list of files is empty. Check the pattern that made it.")
    files = list(map(expanded, paths))
    stated: dict[str, Any] = {
        name: size for name, size in options.items() if is_stated_size(name, size)
    }
    loaded = load(files, requested({n: v for n, v in options.items() if n not in stated}))
    try:
        return loaded.standardised().assign(**stated)
    except ResultsError as error:
        # What a frame's user must do in pandas is a keyword here.
        error.args = tuple(
            piece._replace(python="")
            if isinstance(piece, Keyword) and piece.name in declared(Layout)
            else piece
            for piece in error.args
        )
        with about(", ".join(_names(files)[:3])):
            raise


def from_wide(frame: pd.DataFrame, **options: Unpack[WideOptions]) -> pd.DataFrame:
    """Turn a table whose scores are spread over several columns into long results.

    Parameters
    ----------
    frame : DataFrame
        Its labels are in its index or in columns of text. Its columns may have two levels.
    rows : "dataset", "fold", "run", "item" or "algorithm", optional
    columns : "algorithm", "dataset", "fold", "repeat" or "run", optional
        What the axes are. Unset, their names and labels say, and 0, 1, 2… is refused.
    score : str, optional
        What the cells measure, such as "rmse". It becomes the metric, and so sets the direction.
    algorithm, dataset, repeat, fold, run, item, cluster, metric, where, ignore : optional
        As in ``read_results``.

    Examples
    --------
    >>> from_wide(pd.DataFrame({"rf": [0.95, 0.97], "svm": [0.96, 0.99]}, index=["iris", "wine"]))
      algorithm dataset  score
    0        rf    iris   0.95
    1        rf    wine   0.97
    2       svm    iris   0.96
    3       svm    wine   0.99
    """
    if not isinstance(frame, pd.DataFrame):
        raise ResultsError(f"from_wide() takes a DataFrame, not a {type(frame).__name__}.")
    request = requested({**options, "wide": True})
    return load_sheets([frame_sheet(frame)], [""], {}, request).standardised()


def read_search(path: _Path, cv: Any) -> pd.DataFrame:
    file = expanded(path)
    sheet = read_sheet(file, file.name, Request({}))
    with about(file.name):
        return _search(sheet, None, cv)


def load(files: Sequence[Path], request: Request) -> Loaded:
    labels, names = path_labels(files), _names(files)
    sheets = [read_sheet(file, name, request) for file, name in zip(files, names, strict=True)]
    if len(files) == 1 and PATH_COLUMNS[0] not in request.asked:
        labels = {}
    return load_sheets(sheets, names, labels, request)


def load_sheets(
    sheets: list[Sheet], names: list[str], labels: dict[str, list[str]], request: Request
) -> Loaded:
    """``labels``: columns to add, with a value for each sheet."""
    selection = Selection(request.where, request.ignore)
    named = dict(request.named)
    long = []
    for number, (sheet, name) in enumerate(zip(sheets, names, strict=True)):
        with about(name):
            table = _long(sheet, selection, request, several=len(sheets) > 1)
        cells = with_labels(table.cells, {key: values[number] for key, values in labels.items()})
        cells = selection.kept_rows(cells)
        if len(cells):
            long.append(replace(table, cells=cells))
    selection.check_all_were_found()
    if not long:
        raise ResultsError("No row of results meets all the conditions of ", Keyword("where"), ".")
    if is_weka(long[0].names):
        named = weka_roles(long[0].names) | named
    return Loaded(typed_frame(long, named, request), named, sheets[0].other_sheets)


def _long(sheet: Sheet, selection: Selection, request: Request, *, several: bool) -> Sheet:
    if _is_wide(sheet, request):
        return melted(sheet, selection, request, several=several)
    named = request.named or {"algorithm", "score"} <= set(map(role_of, sheet.names))
    if not named and has_two_rows(sheet):
        raise ResultsError(
            "The header takes two rows, as a wide table's does. Use ",
            *(Keyword("wide", True), "."),
            remedies=[{"wide": True}],
        )
    sheet = only_runs(sheet)
    cells = sheet.cells.iloc[:, selection.kept_columns(sheet.cells)]
    sheet = replace(sheet, cells=selection.kept_rows(cells))
    if is_weka(sheet.names):
        return replace(sheet, cells=with_options_in_names(sheet.cells))
    if (
        is_search(sheet.names)
        and not request.named
        and "algorithm" not in map(role_of, sheet.names)
    ):
        cells = _search(sheet, request.decimal, None)
        lines = sheet.cells.index[pd.factorize(cells["algorithm"])[0]]
        return Sheet(cells.set_axis(lines))
    return sheet


def _is_wide(sheet: Sheet, request: Request) -> bool:
    """Rows that are runs may be those of a long table, which names its algorithms and scores."""
    if request.rows != "run" or request.wide or request.columns:
        return request.maybe_wide
    roles = {*map(role_of, sheet.names), *(["algorithm"] if request.names("algorithm") else [])}
    scores = [find_column(sheet.names, name) is not None for name in request.names("score")]
    return not ("algorithm" in roles and ("score" in roles or any(scores)))


def _search(sheet: Sheet, decimal: str | None, cv: Any) -> pd.DataFrame:
    columns = {
        column.name: read_scores([column], sheet, decimal)
        if SPLIT_SCORE.fullmatch(str(column.name))
        else read_other(column, decimal, semicolons=sheet.semicolons)
        for column in sheet.columns
    }
    return search_table(columns, cv)


def _names(files: Sequence[Path]) -> list[str]:
    """What messages call the files."""
    apart = len({file.name for file in files}) == len(files)
    return [canonical(file.name if apart else str(file)) for file in files]
