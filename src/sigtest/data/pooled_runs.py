"""The refusal of runs that seem alike only because every row has a label of its own."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from sigtest.data.collisions import UnsplitError
from sigtest.data.labels import numbered
from sigtest.data.long import Long
from sigtest.data.placing import Split
from sigtest.data.repeated_keys import offered
from sigtest.data.roles import key_columns
from sigtest.data.telling import could_label, suggested_role, ways_to_use
from sigtest.errors import Keyword, Pieces
from sigtest.phrases import shown


def refuse_pooled_runs(long: Long, named: Mapping[str, Any], splits: tuple[Split, ...]) -> None:
    """Refuse unnamed runs that evenly cover the labels of an unused column, as of a setting."""
    table, roles = long.table, long.roles
    if "run" in named or "run" not in roles or long.labels["run"].size < len(table):
        return
    by = {source: name for name, source in splits if isinstance(source, int)}
    others = {role: at for role, at in roles.items() if role != "run"}
    keys = [*key_columns(table, others), *map(table.labels, by)]
    cells = numbered(keys, len(table))[1]
    for at in long.unused:
        if at in by or suggested_role(table.names[at]) == "run" or not could_label(table, at):
            continue
        counts = np.bincount(numbered([*keys, table.labels(at)], len(table))[0])
        even = len(counts) == cells * table.labels(at).size and counts.min() == counts.max()
        # With one row for each label, the column may just count the runs.
        if even and counts[0] > 1:
            run, asked = long.name_of("run"), [name for name, at in splits if at != "metric"]
            offers, remedies = offered(table, roles, ways_to_use(table, roles, by, (at,)), asked)
            pieces: Pieces = [
                f"Each row has its own {shown(run)}, and each algorithm's rows differ in "
                f"{shown(table.names[at])} too.",
                *offers,
                " If they are all runs of one experiment, use ",
                *(Keyword("run", run), "."),
            ]
            raise UnsplitError(*pieces, remedies=[*remedies, {"run": run}])
