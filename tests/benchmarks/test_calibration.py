"""A quick, seeded part of the calibration. A rate of 5% has a standard error of 1.1 points here."""

import numpy as np
import pytest

from tests.benchmarks import experiments
from tests.benchmarks.cells import atari_runs
from tests.benchmarks.cross_validation import by_folds, cross_validate
from tests.benchmarks.rates import (
    ERRORS,
    published_rates,
    rates,
    unguarded_rates,
    usual_clustered,
    usual_t,
)
from tests.frames import allow_gaps

TRIALS, MOST = 400, 0.08


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def assert_holds_its_level(frame, least_power):
    measured = rates(frame)
    assert {error: measured[error] for error in ERRORS if not measured[error] < MOST} == {}
    assert measured["power"] > least_power


def test_on_repeated_folds_the_default_holds_its_level_where_the_published_test_does_not(rng):
    plan = {10: 10}
    scores = by_folds(cross_validate("classes", "1-NN", 100, TRIALS, rng, plan), plan)[10]
    frame = experiments.folds(scores, equalize=False)
    assert_holds_its_level(frame, 0.7)
    assert min(published_rates(frame)[f"published {error}"] for error in ERRORS[:3]) > MOST
    assert usual_t(frame, ["repeat", "fold"]) > 0.5


@allow_gaps
@pytest.mark.parametrize(
    ("kind", "datasets"), [("normal", 4), ("scales", 5), ("tied", 12), ("missing", 12)]
)
def test_across_datasets_the_default_holds_its_level(kind, datasets, rng):
    assert_holds_its_level(experiments.datasets(kind, datasets, TRIALS, rng), 0.2)


@allow_gaps
def test_failing_where_it_would_do_badly_wins_an_algorithm_nothing(rng):
    frame = experiments.datasets("failures", 30, TRIALS, rng).query("algorithm < 2")
    wins = {
        missing: frame.sigtest.paired(0, 1, by="trial", missing=missing)["significance"] == "WIN"
        for missing in ("auto", "drop")
    }
    assert wins["auto"].mean() < 0.025 < MOST < wins["drop"].mean()


@pytest.mark.parametrize(("games", "runs"), [(1, 10), (5, 3), (26, 3)])
def test_on_one_agents_real_runs_the_default_holds_its_level(data, games, runs, rng):
    frame = experiments.real_runs(atari_runs(data), games, (runs, runs), TRIALS, rng)
    assert_holds_its_level(frame, 0.45)


@pytest.mark.parametrize("games", [1, 3])
def test_with_unequal_variances_and_counts_the_default_holds_its_level(games, rng):
    assert_holds_its_level(experiments.normal_runs(4, games, (5, 10), TRIALS, rng), 0.45)


def test_on_two_real_runs_of_many_games_the_default_holds_its_level_with_little_power(data, rng):
    assert_holds_its_level(experiments.real_runs(atari_runs(data), 26, (2, 2), TRIALS, rng), 0.3)


def test_the_omnibus_holds_its_level_on_two_runs_against_ten(rng):
    assert rates(experiments.normal_runs(4, 1, (2, 10), TRIALS, rng))["omnibus"] < 0.06


def test_on_two_runs_against_ten_the_default_holds_its_level_where_welchs_test_does_not(rng):
    frame = experiments.normal_runs(1, 1, (2, 10), TRIALS, rng)
    assert_holds_its_level(frame, 0.45)
    assert unguarded_rates(frame, test="welch")["unguarded pair"] > MOST


def test_on_one_model_scored_on_many_benchmarks_the_default_holds_its_level(rng):
    frame = experiments.models_on_benchmarks(0.5, 12, 3, TRIALS, rng)
    assert_holds_its_level(frame, 0.08)
    assert unguarded_rates(frame, test="wilcoxon")["unguarded pair"] > 0.4


@pytest.mark.parametrize(("kind", "power"), [("plain", 0.15), ("3 benchmarks", 0.6)])
def test_on_right_or_wrong_items_the_default_holds_its_level(kind, power, rng):
    assert_holds_its_level(experiments.items(kind, 100, TRIALS, rng), power)


def test_on_few_uneven_clusters_the_default_holds_its_level_where_the_usual_error_does_not(rng):
    frame = experiments.clustered_items([8, 12, 15, 20, 30, 50, 90, 200], 8, TRIALS, rng)
    assert_holds_its_level(frame, 0.15)
    assert usual_clustered(frame) > 0.12


def test_on_items_by_seeds_the_default_holds_its_level_where_averaging_the_seeds_does_not(rng):
    frame = experiments.items_by_runs(0.3, 5, TRIALS, rng)
    assert_holds_its_level(frame, 0.12)
    assert usual_t(frame, ["item"]) > 0.2
