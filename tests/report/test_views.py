import re
from html import unescape

import numpy as np
import pytest

import sigtest
from tests.frames import random_results
from tests.report.samples import NAMES, awkward


def test_the_styled_matrix_is_best_first_with_marks_as_well_as_colours():
    runs = sigtest.load_example().sigtest
    styler, row = runs.style.matrix(), runs.all_pairs().query("x == 'rf' and y == 'tree'").iloc[0]
    assert styler.index.tolist() == styler.columns.tolist() == runs.ranking()["algorithm"].tolist()
    assert row["p_adjusted"] < 0.001
    assert (
        styler.data.loc["tree", "rf"]
        == f"{-row['diff_mean']:.4f} ▼\n{row['losses']}/{row['ties']}/{row['wins']}\np < 0.001"
    )
    assert "rgba(213, 94, 0" in styler.to_html()


def test_the_styled_table_totals_its_own_marks():
    runs = sigtest.load_example().sigtest
    cells, verdicts = runs.style.table("tree").data["rf"], runs.table("tree")["rf", "significance"]
    assert cells[:20].str.endswith("▲").tolist() == (verdicts == "WIN").tolist()
    assert cells["W/T/L by test"] == "/".join(
        str((verdicts == v).sum()) for v in ("WIN", "TIE", "LOSS")
    )
    assert (
        cells["Mean rank"] == f"{runs.ranking().set_index('algorithm').loc['rf', 'mean_rank']:.2f}"
    )


def test_names_stay_text_in_styles_even_after_a_later_format():
    frame = awkward().assign(part=lambda f: np.where(f["dataset"] < "[", "<script>", "b"))
    for styler in (frame.sigtest.style.matrix(), frame.sigtest.style.table("<script>", by="part")):
        html = styler.format(precision=2).to_html()
        assert set(NAMES) <= {unescape(text) for text in re.findall(r"<th[^>]*>([^<]*)</th>", html)}
        assert not re.search("<(script|i|r)>", html)


def test_the_styled_table_takes_its_test_as_table_does():
    runs = random_results(3, 4, 12).sigtest
    assert "by the paired t-test" in runs.style.table("a0", test="t").caption
    assert "Wilcoxon" in runs.style.table("a0", test="wilcoxon").caption
    with pytest.raises(sigtest.ResultsError, match="ratio is unknown"):
        runs.style.table("a0")
