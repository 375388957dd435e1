"""Values printed in papers or computed by other programs, on public results."""

import pytest

import sigtest
from sigtest.stats.omnibus.posthoc import critical_difference
from tests.frames import allow_gaps, row_of

PAIR = r" (\S+) \| (\S+)"


@pytest.mark.parametrize("table", ["demsar2006_table6", "garcia2008"])
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("R: friedman_tie_corrected", {}),
        ("R: quade", {"test": "quade"}),
        ("scmamp: friedman", {"tie_correction": False}),
        ("scmamp: iman_davenport", {"test": "iman_davenport", "tie_correction": False}),
    ],
)
def test_omnibus_values(public, reference, table, name, options):
    row = public(table).sigtest.omnibus(**options).iloc[0]
    assert [(row["statistic"],), (row["p_value"],)] == reference(
        table, f"{name} (?:statistic|p)", 2
    )


@pytest.mark.parametrize(
    ("table", "name", "test"),
    [
        ("demsar2006_table6", r"friedman chi2 \(no tie correction\)", "friedman"),
        ("demsar2006_table6", "iman-davenport F", "iman_davenport"),
        ("demsar2006_table6", "R: rm_anova statistic", "rm_anova"),
        ("garcia2008", "aligned statistic, ties kept.*", "aligned_ranks"),
        ("garcia2008", "quade statistic, ties kept.*", "quade"),
    ],
)
def test_the_papers_own_statistics(public, reference, table, name, test):
    found = public(table).sigtest.omnibus(test=test, tie_correction=False)["statistic"].item()
    assert [(found,)] == reference(table, name, 1)


@pytest.mark.parametrize(("table", "pairs"), [("demsar2006_table6", 6), ("garcia2008", 10)])
@pytest.mark.parametrize(
    ("name", "test", "correction"),
    [
        ("scmamp: all_pairs_raw_p", "mean_ranks", "none"),
        ("scmamp: all_pairs_shaffer", "mean_ranks", "shaffer"),
        ("scmamp: all_pairs_bergmann_hommel", "mean_ranks", "bergmann_hommel"),
        *(
            (f"R: all_pairs_{c}", "mean_ranks", c)
            for c in ("holm", "bonferroni", "hochberg", "hommel")
        ),
        ("R: nemenyi_ptukey_p", "nemenyi", "holm"),
        ("R: tukey_hsd_blocked_p", "tukey", "holm"),
    ],
)
def test_post_hoc_tables(public, reference, table, pairs, name, test, correction):
    matrix = public(table).sigtest.matrix(test=test, correction=correction)
    for x, y, expected in reference(table, name + PAIR, pairs):
        assert matrix.loc[x, y] == expected


def test_garcias_quade_and_aligned_tables(public, reference):
    runs = public("garcia2008").sigtest
    for x, y, expected in reference("garcia2008", "quade raw p" + PAIR, 10):
        assert runs.paired(x, y, test="quade")["p_value"].item() == expected
    for correction, x, expected in reference("garcia2008", r"quade, control \S+ (\w+) (\S+)", 12):
        assert (
            row_of(runs.versus("k-NN(k=1)", test="quade", correction=correction), x, "k-NN(k=1)")[
                "p_adjusted"
            ]
            == expected
        )
    # scmamp lets rounding noise break ties among the aligned scores, so it agrees only roughly.
    for x, y, expected in reference("garcia2008", "aligned raw p" + PAIR, 10):
        found = runs.paired(x, y, test="aligned_ranks")["p_value"].item()
        assert found == pytest.approx(expected.expected, rel=0.05)


def test_demsars_ranks_critical_difference_and_wilcoxon(public, reference):
    ranks = public("demsar2006_table6").sigtest.ranking().set_index("algorithm")["mean_rank"]
    for name, expected in reference("demsar2006_table6", r"mean rank (\S+)", 4):
        assert ranks[name] == expected
    for level, expected in reference("demsar2006_table6", r"nemenyi CD (\S+)", 2):
        assert critical_difference(4, 14, float(level)) == expected
    p = public("demsar2006_table2").sigtest.all_pairs()["p_value"].item()
    assert [(p,)] == reference("demsar2006_table2", ".*zero_method=wilcox, exact.*", 1)


def test_benavolis_54_corrected_p_values(public, reference):
    runs = public("benavoli2017").sigtest(test="corrected_t")
    rows = runs.paired("nbc", "aode", by="dataset").set_index("dataset")
    for dataset, expected in reference("benavoli2017", r"corrected t p nbc - aode, (.+)", 55):
        assert rows.loc[dataset, "p_value"] == expected


def test_benavolis_posterior_probabilities(public, reference):
    runs = public("benavoli2017").sigtest
    rows = runs.bayes("nbc", "aode", rope=1, by="dataset", test="correlated_t").set_index("dataset")
    columns = {"nbc": "p_x_better", "rope": "p_equivalent", "aode": "p_y_better"}
    for dataset, side, expected in reference("benavoli2017", r"bayes corr.*, (\S+): (\w+).*", 4):
        assert rows.loc[dataset, columns[side]] == expected
    rows = runs.bayes(rope=1)
    for x, y, side, expected in reference("benavoli2017", rf"bayes signed.*,{PAIR}: (\w+).*", 30):
        row = row_of(rows, x, y)
        assert (
            row[{row["x"]: "p_x_better", row["y"]: "p_y_better", "rope": "p_equivalent"}[side]]
            == expected
        )


def check_scikit_learns_example(runs, reference, names):
    runs = runs(test="corrected_t")
    for x, y, t in reference("sklearn_svc_moons", PAIR[1:] + ": corrected t", 6):
        assert runs.paired(names[x], names[y])["t_statistic"].item() == t
    for x, y, p in reference("sklearn_svc_moons", PAIR[1:] + ": one-sided p, Bonferroni x6", 6):
        assert min(runs.paired(names[x], names[y])["p_value"].item() * 3, 1) == p
    columns = {"better": "p_x_better", "rope": "p_equivalent", "worse": "p_y_better"}
    for x, y, side, p in reference("sklearn_svc_moons", PAIR[1:] + r": P\((\w+).*0\.01\)?", 18):
        assert runs.bayes(names[x], names[y], rope=0.01)[columns[side]].item() == p


def test_scikit_learns_printed_values(public, reference, data):
    names = {
        "linear": "kernel=linear",
        "rbf": "kernel=rbf",
        "2_poly": "degree=2, kernel=poly",
        "3_poly": "degree=3, kernel=poly",
    }
    check_scikit_learns_example(
        public("sklearn_svc_moons").sigtest, reference, {n: n for n in names}
    )
    for read in (sigtest.from_cv_results, sigtest.read_results):
        runs = read(data / "sklearn_svc_cv_results.csv").sigtest(n_train=90, n_test=10)
        check_scikit_learns_example(runs, reference, names)


def test_wekas_own_p_values(data, reference):
    frame = sigtest.read_results(data / "weka_experimenter.csv")
    rows = frame.sigtest.all_pairs(by="dataset", test="corrected_t")
    for dataset, x, y, expected in reference(
        "weka_experimenter", r"corrected t p, (\w+)," + PAIR, 20
    ):
        assert row_of(rows[rows["dataset"] == dataset], x, y)["p_value"] == expected


@allow_gaps
def test_amlb_keeps_its_metrics_apart_and_counts_its_failures(public, data):
    frame = public("amlb2019_1h")
    rows = frame.sigtest.paired("RandomForest", "constantpredictor_enc")
    assert rows[["metric", "significance", "n"]].to_numpy().tolist() == [
        ["auc", "WIN", 20],
        ["logloss", "WIN", 15],
    ]
    assert rows["diff_mean"][1] < 0
    assert frame.sigtest.coverage()[["failed", "absent"]].sum().tolist() == [
        201,
        8 * 35 * 10 - len(frame),
    ]
    by_accuracy = sigtest.read_results(data / "amlb2019_1h.csv", score="acc").sigtest.all_pairs()
    columns = ["x", "y", "significance", "p_value"]
    assert by_accuracy[columns].equals(frame.sigtest(score="acc").all_pairs()[columns])


@allow_gaps
def test_mlr3_is_refused_until_split_and_keeps_its_learner_na(data):
    frame = sigtest.read_results(data / "mlr3_survival.csv")
    with pytest.raises(sigtest.ResultsError, match='by="tuned"'):
        frame.sigtest.all_pairs()
    rows = frame.sigtest(significance_level=0.01).all_pairs(by="tuned")
    assert len(rows) == 2 * 136
    assert "NA" in set(rows["x"])
