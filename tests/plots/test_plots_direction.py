"""Each plot points the right way, for gains and for losses, on scores that need no computing."""

import numpy as np
import pytest

from tests.frames import results_of
from tests.plots.pictures import centre, hue_at, plain, text_starting, tick_of, words

# On all 12 units, high is 3 ± 0.55 above mid and low is 2 ± 0.55 below it. The offsets are
# symmetric, so each mean difference is also the median one.
MID = 20.0 + np.arange(12)
OFFSETS = np.linspace(-0.55, 0.55, 12)
SCORES = {"mid": MID, "low": MID - 2 - OFFSETS, "high": MID + 3 + OFFSETS}

each_direction = pytest.mark.parametrize(
    ("metric", "best", "worst"), [("reward", "high", "low"), ("rmse", "low", "high")]
)


def plot_of(metric, unit="dataset"):
    results = results_of(SCORES, unit).assign(metric=metric)
    return results.sigtest(higher_better=metric == "reward", n_train=11, n_test=1).plot


@each_direction
def test_the_diagram_leads_each_name_to_its_own_rank(metric, best, worst):
    ax = plot_of(metric).critical_difference(caption=False)
    elbows = [line for lines in ax.collections for line in lines.get_segments() if len(line) == 3]
    for name, rank in {best: 1, "mid": 2, worst: 3}.items():
        at = ax.transData.transform(centre(ax, text_starting(ax, name)))
        ends = ax.transData.transform([elbow[-1] for elbow in elbows])
        assert elbows[np.hypot(*(ends - at).T).argmin()][0, 0] == pytest.approx(rank)
    for rank in (1, 2, 3):
        [tick] = [text for text in ax.texts if plain(text) == str(rank)]
        assert centre(ax, tick)[0] == pytest.approx(rank, abs=0.05)


@each_direction
def test_the_matrix_reads_row_against_column(metric, best, worst):
    ax = plot_of(metric).matrix()
    assert [plain(text).split()[0] for text in ax.get_yticklabels()] == [best, "mid", worst]
    assert ax.yaxis_inverted()
    up = 1 if best == "high" else -1
    for row, column, difference, mark, record, hue in [
        (best, worst, 5 * up, "▲", "12/0/0", "blue"),
        (worst, best, -5 * up, "▼", "0/0/12", "red"),
    ]:
        x, y = tick_of(ax.xaxis, column), tick_of(ax.yaxis, row)
        [cell] = [plain(text).split() for text in ax.texts if text.get_position() == (x, y)]
        assert float(cell[0].replace("−", "-")) == difference
        assert cell[1:3] == [mark, record]
        assert hue_at(ax, x - 0.42, y - 0.38) == hue


@each_direction
def test_the_forest_draws_each_algorithm_less_the_baseline(metric, best, worst):
    ax = plot_of(metric).forest("mid")
    assert [plain(text) for text in ax.get_yticklabels()] == [best, worst]
    assert ax.yaxis_inverted()
    assert not ax.xaxis_inverted()
    markers = {y: (x, line.get_marker()) for line in ax.lines[1:] for x, y in line.get_xydata()}
    ends = {line[0, 1]: line[:, 0] for lines in ax.collections for line in lines.get_segments()}
    for name, difference in {"high": 3, "low": -2}.items():
        y = tick_of(ax.yaxis, name)
        assert markers[y] == (pytest.approx(difference), "^" if name == best else "v")
        assert difference - 0.55 < ends[y][0] < difference < ends[y][1] < difference + 0.55
        assert hue_at(ax, difference, y) == ("blue" if name == best else "red")


@each_direction
@pytest.mark.parametrize(("x", "y"), [("high", "low"), ("low", "high")])
def test_the_scatter_puts_x_across_and_credits_the_better_one(metric, best, worst, x, y):
    ax = plot_of(metric).scatter(x, y)
    assert (ax.get_xlabel().split(":")[0], ax.get_ylabel().split(":")[0]) == (x, y)
    points = np.concatenate([points.get_offsets() for points in ax.collections])
    assert np.allclose(sorted(points.tolist()), np.column_stack([SCORES[x], SCORES[y]]))
    assert f"{best} is significantly better" in words(ax)
    assert f"{best} better on 12 datasets" in words(ax)
    assert f"{worst} better on 0 datasets" in words(ax)
    assert hue_at(ax, SCORES[x][5], SCORES[y][5]) == ("blue" if x == best else "red")


@each_direction
@pytest.mark.parametrize(("x", "y", "difference"), [("high", "low", 5), ("low", "high", -5)])
def test_the_density_lies_at_x_less_y_in_the_better_ones_colour(
    metric, best, worst, x, y, difference
):
    ax = plot_of(metric, "fold").posterior(x, y, rope=0.5)
    at, density = max((line.get_xydata() for line in ax.lines), key=len).T
    assert at[density.argmax()] == pytest.approx(difference, abs=0.05)
    assert f"of {x} minus that of {y}" in words(ax)
    assert f"P({best} better) > 0.999" in words(ax)
    assert f"P({worst} better) < 0.001" in words(ax)
    assert hue_at(ax, difference, density.max() / 2) == ("blue" if x == best else "red")


@each_direction
@pytest.mark.parametrize(("x", "y"), [("high", "low"), ("low", "high")])
@pytest.mark.parametrize("rope", [0.5, 50])
def test_the_triangles_draws_gather_at_the_true_outcome(metric, best, worst, x, y, rope):
    ax = plot_of(metric).posterior(x, y, rope=rope)
    draws = np.concatenate([points.get_offsets() for points in ax.collections])
    corners = [text_starting(ax, name) for name in (f"{best} better", f"{worst} better", "equiv")]
    nearest = min(corners, key=lambda text: np.hypot(*(centre(ax, text) - draws.mean(axis=0))))
    assert plain(nearest) == ("equivalent" if rope > 5 else f"{best} better") + " P > 0.999"
    assert sum("P < 0.001" in plain(text) for text in corners) == 2


@each_direction
def test_the_sign_tests_draws_gather_at_the_winners_corner(metric, best, worst):
    ax = plot_of(metric).posterior("high", "low", rope=0.5, test="sign")
    middle = np.concatenate([points.get_offsets() for points in ax.collections]).mean(axis=0)
    winner, loser = (centre(ax, text_starting(ax, f"{name} better")) for name in (best, worst))
    assert np.hypot(*(winner - middle)) < np.hypot(*(loser - middle)) / 3


@each_direction
def test_the_matrix_shows_the_chosen_rows_and_columns_with_their_means(metric, best, worst):
    ax = plot_of(metric).matrix(rows=worst, columns=["mid", best], caption=False)
    assert [plain(text) for text in ax.get_yticklabels()] == [worst]
    assert [plain(text) for text in ax.get_xticklabels()] == ["mid", best]
    assert [hue_at(ax, column - 0.45, -0.4) for column in (0, 1)] == ["red", "red"]
    means = {plain(text): centre(ax, text) for text in ax.texts}
    assert means[f"{SCORES[worst].mean():.2f}"][1] == pytest.approx(0, abs=0.1)
    for column, name in enumerate(["mid", best]):
        assert means[f"{SCORES[name].mean():.2f}"][0] == pytest.approx(column, abs=0.1)


@each_direction
def test_the_leaderboard_puts_the_best_on_top_in_every_panel(metric, best, worst):
    ax = plot_of(metric).leaderboard(["mean", "mean_rank"])
    means, ranks = ax.figure.axes
    order = [best, "mid", worst]
    assert [plain(text) for text in means.get_yticklabels()] == order
    assert (means.get_xlabel(), ranks.get_xlabel()) == ("Mean", "Mean rank")
    assert means.yaxis_inverted()
    assert ranks.get_ylim() == means.get_ylim()
    assert ranks.lines[0].get_xydata().tolist() == [[1, 0], [2, 1], [3, 2]]
    for place, (name, line) in enumerate(
        zip(order, means.collections[0].get_segments(), strict=True)
    ):
        mean, reach = SCORES[name].mean(), 2.201 * SCORES[name].std(ddof=1) / 12**0.5  # t, 11 df
        assert means.lines[0].get_xydata()[place] == pytest.approx([mean, place])
        assert line.ravel() == pytest.approx([mean - reach, place, mean + reach, place], abs=0.01)


@pytest.mark.parametrize(
    ("metric", "told"),
    [("reward", "For the mean rank, lower is"), ("rmse", "For the win rate, higher is")],
)
def test_the_leaderboard_says_where_an_aggregate_points_against_the_measure(metric, told):
    text = words(plot_of(metric).leaderboard(["mean", "mean_rank", "win_rate"]))
    assert told in text
    assert text.count("For the") == 1


@each_direction
def test_the_profile_counts_the_scores_beyond_each_threshold(metric, best, worst):
    thresholds = np.array([19.0, 24.5, 30.5])
    ax = plot_of(metric).profile(thresholds)
    key = ax.get_legend()
    assert [plain(text) for text in key.get_texts()] == [best, "mid", worst]
    assert ("above" if best == "high" else "below") in ax.get_ylabel()
    for text, handle, band in zip(key.get_texts(), key.legend_handles, ax.collections, strict=True):
        [line] = [line for line in ax.lines if line.get_color() == handle.get_color()]
        gaps = SCORES[plain(text)][:, None] - thresholds
        shares = (gaps > 0 if best == "high" else gaps < 0).mean(axis=0)
        assert np.allclose(line.get_xydata().T, [thresholds, shares])
        assert line.get_drawstyle() == ("steps-post" if best == "high" else "steps-pre")
        assert band.get_paths()[0].contains_point((25 if best == "high" else 24, shares[1]))


def ladder(k):
    """Each algorithm is above the one before it on all 20 datasets."""
    steps = 1 + np.arange(20) / 50
    return results_of({f"m{place:02}": 50 + place * steps for place in range(k)}).sigtest.plot


def test_both_sides_of_the_diagram_pair_each_name_with_its_rank():
    ax = ladder(6).critical_difference(caption=False)
    assert "m05 1.00 m04 2.00 m03 3.00 m00 6.00 m01 5.00 m02 4.00" in words(ax)


def test_the_marks_of_a_matrix_with_no_room_for_text_read_row_against_column():
    ax = ladder(12).matrix(width=3.25)
    better, worse = (marks.get_offsets() for marks in ax.collections[-2:])
    assert len(better) == len(worse) == 66
    assert (better[:, 0] > better[:, 1]).all()
    assert (hue_at(ax, 11, 0), hue_at(ax, 0, 11)) == ("blue", "red")
