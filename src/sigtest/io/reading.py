"""``read_results`` and ``from_wide``, which turn files or a wide frame into long results."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple, Unpack

import numpy as np
import pandas as pd

from sigtest.columns.directions import UNSTATED, direction_columns
from sigtest.columns.names import KEYS, candidacy, find_column, role_of
from sigtest.columns.results import check_results
from sigtest.columns.roles import find_roles
from sigtest.columns.table import Table
from sigtest.errors import Answer, Keyword, ResultsError
from sigtest.io.cv_results import is_cv_results, parse_saved_cv_results
from sigtest.io.formats.files import errors_prefixed_with, read_file
from sigtest.io.formats.weka import add_options_to_schemes, is_weka, weka_roles
from sigtest.io.joining import add_path_columns, concatenate, path_labels
from sigtest.io.long_table import drop_notes_and_index, join_and_parse
from sigtest.io.numbers import parse_scores
from sigtest.io.raw_table import RawTable, as_text, clean_text, table_from_frame
from sigtest.io.request import Request, is_numeric_size, make_request
from sigtest.io.selection import Selection
from sigtest.io.wide.header import has_two_header_rows, holds_words, resolve_header
from sigtest.io.wide.melt import melt
from sigtest.options import ReadOptions, WideOptions
from sigtest.paths import matching_files
from sigtest.phrases import listing
from sigtest.stats.scales import scales_differ

_Path = str | os.PathLike[str]


class LoadedResults(NamedTuple):
    """Long results that still have the files' own column names, and have not been validated."""

    frame: pd.DataFrame  # indexed by each row's file and line, for error messages
    named: dict[str, Any]  # the columns named for roles, by the caller or by Weka; and ``rows``
    other_sheets: Sequence[str] = ()  # the first file's other sheets that hold a table

    def standardised(self) -> pd.DataFrame:
        """Validate the results, and return them under the standard column names."""
        results = check_results(Table(self.frame), self.named)
        if results.long.roles.keys().isdisjoint(KEYS):
            results.rows()  # which asks what the rows are
        return results.standardised()


def read_results(path: _Path | Iterable[_Path], **options: Unpack[ReadOptions]) -> pd.DataFrame:
    """Read results files into a long frame with the standard column names.

    Other columns are kept. A score column with another name leaves that name as the metric.

    Parameters
    ----------
    path : str, path, or several
        CSV or TSV (also .gz, .bz2, .xz or .zip), a workbook, Parquet, JSON or ARFF. Weka's results
        and scikit-learn's ``cv_results_`` are known by their columns. Several files are joined,
        with the part of their paths that differs as the column ``file``. ``*`` matches any text.
    algorithm, dataset, repeat, fold, run, item, cluster, score, metric, status : optional
        The columns that have other names. None ignores a role.
    n_train, n_test : number or column name, optional
        The sizes of one round.
    wide : bool
        The scores are spread over several columns. ``score`` then names what they measure.
    rows, columns : str, optional
        What a wide table's axes are, as in ``from_wide``. Either implies ``wide``, except that in
        a long table ``rows="fold"`` or ``"run"`` numbers the rows that share a key.
    where : mapping, text or list, optional
        The rows to keep, such as ``{"split": "test"}`` or ``"fold!=Mean"``.
    ignore : column name or list, optional
        Columns to leave out.
    sheet : str or int, optional
        A workbook's sheet, by name or from 0. Needed only where several hold results.
    decimal : "." or ",", optional
        Needed only where numbers could be read two ways.
    encoding : str, optional
        That of a text file, such as "cp1250". Unset, it is UTF-8 or UTF-16, and otherwise cp1252.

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
    files = matching_files(paths)
    sizes: dict[str, Any] = {
        name: value for name, value in options.items() if is_numeric_size(name, value)
    }
    request = make_request({name: value for name, value in options.items() if name not in sizes})
    loaded = load_files(files, request)
    with errors_prefixed_with(", ".join(_names_for_messages(files)[:3])):
        return loaded.standardised().assign(**sizes)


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
    request = make_request({**options, "wide": True})
    return _load_tables([table_from_frame(frame)], [""], {}, request).standardised()


def read_reference_scores(file: Path, encoding: str | None) -> pd.DataFrame:
    """Read the file for ``--normalize``: for each dataset, the scores that become 0 and 1."""
    table = drop_notes_and_index(
        read_file(file, file.name, Request({}, wide=True, encoding=encoding))
    )
    if len(table.names) != 3:
        raise ResultsError(
            f"{file.name}: The table for ",
            Keyword("normalize"),
            " needs three columns: the dataset, the score that becomes 0 and the one that becomes "
            f"1. It has {listing(table.names, 12)}.",
        )
    datasets, *score_columns = table.columns
    scores = parse_scores(score_columns, table, None).to_numpy().reshape(2, -1).T
    return pd.DataFrame(scores, as_text(datasets).fillna("").tolist(), table.names[1:])


def load_files(files: Sequence[Path], request: Request) -> LoadedResults:
    """Read files and join them into one long frame. The command starts here too."""
    labels = path_labels(files)
    names = _names_for_messages(files)
    tables = [read_file(file, name, request) for file, name in zip(files, names, strict=True)]
    if len(files) == 1 and "file" not in request.named_columns:
        labels = {}
    return _load_tables(tables, names, labels, request)


def _load_tables(
    tables: list[RawTable], names: list[str], labels: dict[str, list[str]], request: Request
) -> LoadedResults:
    """Make each table long, filter it, and join them all.

    ``names`` are what messages call the tables. ``labels`` are columns to add, such as ``file``,
    each with one value for each table.
    """
    selection = Selection(request)
    long_tables = []
    for at, (table, name) in enumerate(zip(tables, names, strict=True)):
        with errors_prefixed_with(name):
            long = _to_long(table, selection, request, several_files=len(tables) > 1)
        cells = add_path_columns(long.cells, {key: values[at] for key, values in labels.items()})
        # The conditions may also name the columns that melting and the paths have just added.
        cells = selection.kept_rows(cells)
        if len(cells):
            long_tables.append(replace(long, cells=cells))
    selection.check_all_were_found()
    if not long_tables:
        raise ResultsError("No row of results meets all the conditions of ", Keyword("where"), ".")
    named = dict(request.named)
    if is_weka(long_tables[0].names):
        named = weka_roles(long_tables[0].names) | named
    frame = join_and_parse(long_tables, named, request)
    if not _is_wide(tables[0], request):
        named |= {"rows": request.rows} if request.rows else {}
    elif "score" in frame and _direction_is_in_doubt(Table(frame), named):
        frame[UNSTATED] = np.nan
    return LoadedResults(frame, named, tables[0].other_sheets)


def _direction_is_in_doubt(table: Table, named: dict[str, Any]) -> bool:
    """Whether a wide table names no measure, and its datasets differ in scale as errors do."""
    roles = find_roles(table, named)
    if "metric" in roles or "dataset" not in roles or direction_columns(table):
        return False
    sizes = pd.Series(np.abs(table.numbers(roles["score"][0])))
    typical = sizes.groupby(table.labels(roles["dataset"][0]).codes).mean()
    binary = sizes.dropna().isin([0, 1]).all()
    return not binary and bool(scales_differ(typical.where(typical > 0).to_numpy()))


def raw_columns(files: Sequence[Path], request: Request) -> pd.DataFrame:
    """The files' cells as text, for describing a table that cannot be loaded."""
    tables = [drop_notes_and_index(read_file(file, file.name, request)) for file in files]
    return concatenate([table.cells for table in tables])


def _to_long(
    table: RawTable, selection: Selection, request: Request, *, several_files: bool
) -> RawTable:
    """Filter one file's table, and reshape it to a row for each score if it is not long yet."""
    if _is_wide(table, request):
        return melt(table, selection, request, several_files=several_files)
    known_to_be_long = request.named or {"algorithm", "score"} <= set(map(role_of, table.names))
    if not known_to_be_long and has_two_header_rows(table):
        names = listing(dict.fromkeys(filter(None, resolve_header(table).names[1:])), 8)
        raise ResultsError.asking(
            "The header takes two rows. Is the table wide?",
            [Answer(f"yes, with scores under {names}", {"wide": True})],
        )
    table = drop_notes_and_index(table)
    cells = table.cells.iloc[:, selection.kept_columns(table.cells)]
    table = replace(table, cells=selection.kept_rows(cells))
    if is_weka(table.names):
        return replace(table, cells=add_options_to_schemes(table.cells))
    if (
        is_cv_results(table.names)
        and not request.named
        and "algorithm" not in map(role_of, table.names)
    ):
        cells = parse_saved_cv_results(table, request.decimal, cv=None)
        # Each candidate is one line of the file, and its scores keep that line's number.
        lines = table.cells.index[pd.factorize(cells["algorithm"])[0]]
        return RawTable(cells.set_axis(lines))
    return table


def _is_wide(table: RawTable, request: Request) -> bool:
    """Whether the caller's keywords mean that this table is wide."""
    if request.rows not in ("fold", "run") or request.wide or request.columns:
        return request.has_wide_keyword
    # By themselves these two also suit a long table, which has columns for algorithm and score.
    named_scores = [find_column(table.names, name) for name in request.columns_for("score")]
    has_score = any(at is not None for at in named_scores) or any(
        candidacy(name) == ("score", False) for name in table.names
    )
    has_algorithm = bool(request.columns_for("algorithm")) or any(
        role_of(column.name) == "algorithm"
        and (holds_words(column) or not candidacy(column.name).longer)
        for column in table.columns
    )
    return not (has_algorithm and has_score)


def _names_for_messages(files: Sequence[Path]) -> list[str]:
    """The files' names, or their whole paths if two have the same name."""
    names_are_unique = len({file.name for file in files}) == len(files)
    return [clean_text(file.name if names_are_unique else str(file)) for file in files]
