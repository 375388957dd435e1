"""The hierarchical correlated t-test (Corani et al. 2017), by Gibbs chains run side by side.

Dataset i has a true difference δᵢ ~ Student(ν, δ₀, σ₀). The Student is a normal whose precision is
multiplied by a gamma weight, which leaves only σ₀ and ν in need of Metropolis steps.
"""

# ruff: noqa: RUF002, RUF003 (the paper's Greek letters)

import math
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, Ints, Progress, dot

_CHAINS, _WARM_UP, _SWEEPS_AT_ONCE = 32, 80, 80
# δ₀ causes much of the Monte Carlo error, and given the rest it costs nothing to draw again.
_DRAWS_A_SWEEP = 4
_FEWEST_SWEEPS = 300  # shorter chains cannot show that they agree
DRAWS_SHOWN = 5_000
_LARGEST_R_HAT = 1.1
# σ₀'s flat prior ends this far above the data's spread. With two datasets it must end somewhere.
_WIDEST = 1000.0
_FAR = 1e30  # ratios of sizes are kept within this, so that their squares are finite


class Chains(NamedTuple):
    """What the chains say of the next dataset's difference: below, within or above the rope."""

    chances: Floats  # the share of draws in which each region is the likeliest
    shares: Floats  # (draws, 3): the regions' probabilities in the first draws
    converged: bool


class _Datasets(NamedTuple):
    """A dataset's likelihood is σ⁻ⁿ exp(−[sum_of_squares + effective_n·(mean − δ)²] / 2σ²)."""

    means: Floats
    sum_of_squares: Floats
    effective_n: Floats  # the number of independent differences that the correlated folds are worth
    counts: Ints


def hierarchical(
    means: Floats,
    squares: Floats,
    counts: Ints,
    test_share: Floats,
    rope: float,
    draws: int,
    seed: int,
    progress: Progress,
) -> Chains:
    """One pair's posterior, from each dataset's mean difference and sum of squares about it.

    A dataset with one difference says nothing of its own error, and is left out. With fewer than
    two others the chances are NaN.
    """
    used = counts > 1
    if used.sum() < 2:
        progress(1)
        return Chains(np.full(3, np.nan), np.empty((0, 3)), converged=True)
    means, n, r = means[used], counts[used], np.broadcast_to(test_share, used.shape)[used]
    stds = np.sqrt(squares[used] / (n - 1))
    # x − y and y − x share their draws, as do scores in any unit.
    mirrored = means[np.argmax(means != 0)] < 0
    unit = max(np.abs(means).max(), stds.max()) or rope or 1.0
    means, rope = means / (-unit if mirrored else unit), min(rope / unit, _FAR)
    sum_of_squares = (n - 1) * _usable_stds(stds / unit, means, rope) ** 2 / (1 - r)
    datasets = _Datasets(means, sum_of_squares, n / (1 + (n - 1) * r), n)

    chances, shares, converged = _run(_Sampler(datasets, seed), rope, draws, progress)
    if not means.any():
        chances = (chances + chances[::-1]) / 2
    if mirrored:
        chances, shares = chances[::-1], shares[:, ::-1]
    return Chains(chances, shares, converged)


def _usable_stds(stds: Floats, means: Floats, rope: float) -> Floats:
    """Give constant differences the spread of a uniform over the rope, or the smallest seen."""
    varying = stds[stds > 0]
    stand_in = rope / np.sqrt(3) or (varying.min() if len(varying) else 0.0)
    # A δ must be able to differ from its dataset's mean by more than rounding.
    least = 1e-10 * np.abs(means) + 1 / _FAR
    usable: Floats = np.maximum(np.where(stds > 0, stds, stand_in), least)
    return usable


class _Sampler:
    """The state of every chain: a row each, with a column for each dataset where one is due."""

    def __init__(self, datasets: _Datasets, seed: int) -> None:
        self.datasets, self.rng = datasets, np.random.default_rng(seed)
        means, sum_of_squares, effective_n, counts = datasets
        standard_errors = np.sqrt(sum_of_squares / (counts * effective_n))
        self.widest = _WIDEST * (means.std() + standard_errors.mean())
        # The chains start apart, so that their agreement means something, and with heavy tails,
        # since light ones would take an outlying dataset for noise and be slow to let it go.
        self.deltas = means + standard_errors * self.rng.standard_normal((_CHAINS, len(means)))
        self.centre = np.quantile(means, self.rng.uniform(0.25, 0.75, _CHAINS))
        spread = np.median(np.abs(means - np.median(means)) + standard_errors)
        self.scale = spread * np.exp(self.rng.uniform(-2, 1, _CHAINS))
        self.log_excess = self.rng.uniform(-2, 1, _CHAINS)  # log(ν − 1)

    def sweep(self) -> Floats:
        """Update everything once, and give δ₀, log σ₀, log(ν − 1) and δ₀'s conditional law."""
        means, sum_of_squares, effective_n, counts = self.datasets
        rng, shape = self.rng, self.deltas.shape
        squared_error = sum_of_squares + effective_n * (means - self.deltas) ** 2
        standard_errors = squared_error / (
            2 * effective_n * rng.standard_gamma((counts - 1) / 2, shape)
        )  # squared

        gaps = (self.deltas - self.centre[:, None]) ** 2
        self._move_tails(gaps)
        self._move_tails(gaps)  # ν mixes slowest
        df = 1 + np.exp(self.log_excess)[:, None]
        gammas = rng.standard_gamma((df + 1) / 2, shape)
        widths = (df + gaps / self.scale[:, None] ** 2) / (2 * gammas)  # 1 / the gamma weights

        # Given the δᵢ, σ₀ moves freely where the datasets are precise. Without them, elsewhere.
        drawn = (gaps / widths).sum(axis=-1) / rng.chisquare(len(means) - 1, _CHAINS)
        self.scale = np.where(drawn < self.widest**2, np.sqrt(drawn), self.scale)
        expected, centre_std = self._move_scale(widths, standard_errors)
        self.centre = rng.normal(expected, centre_std)

        prior = self.scale[:, None] ** 2 * widths
        shrinkage = standard_errors / (standard_errors + prior)
        self.deltas = means + shrinkage * (self.centre[:, None] - means)
        self.deltas += np.sqrt(shrinkage * prior) * rng.standard_normal(shape)
        return np.array([self.centre, np.log(self.scale), self.log_excess, expected, centre_std])

    def _move_tails(self, gaps: Floats) -> None:
        """A Metropolis step for ν and σ₀ together, with the weights integrated out."""
        q = gaps.shape[-1]
        log_excess = self.log_excess + min(1.5, 10 / np.sqrt(q)) * self._steps()
        df = 1 + np.exp(log_excess)
        # Heavier tails fit the same spread with a smaller scale, so the step follows that ridge.
        scale = self.scale * np.exp(1.3 / np.sqrt(q) * self._steps() + 1 / df[0] - 1 / df)
        tails = np.log1p(gaps / (df * scale**2)[..., None]).sum(axis=-1)
        log_density = (
            np.interp(log_excess, *_excess_prior(), left=-np.inf, right=-np.inf)
            + self._scale_prior(scale)
            - q * (special.betaln(0.5, df / 2) + np.log(np.sqrt(df) * scale))
            - (df + 1) / 2 * tails
        )
        chosen = self._chosen(log_density)
        self.log_excess, self.scale = log_excess[chosen], scale[chosen]

    def _move_scale(self, widths: Floats, standard_errors: Floats) -> tuple[Floats, Floats]:
        """A Metropolis step for σ₀, with δ₀ and the δᵢ integrated out. Gives δ₀'s mean and std."""
        means = self.datasets.means
        scale = self.scale * np.exp(self._steps())
        precisions = 1 / (scale[..., None] ** 2 * widths + standard_errors)
        total = precisions.sum(axis=-1)
        centre = dot(precisions, means) / total
        squared_error = dot(precisions, (means - centre[..., None]) ** 2)
        log_likelihood = (np.log(precisions).sum(axis=-1) - np.log(total) - squared_error) / 2
        chosen = self._chosen(self._scale_prior(scale) + log_likelihood)
        self.scale = scale[chosen]
        return centre[chosen], 1 / np.sqrt(total[chosen])

    def _scale_prior(self, scale: Floats) -> Floats:
        """The log density of log σ₀."""
        return np.where(scale < self.widest, np.log(scale), -np.inf)

    def _steps(self) -> Floats:
        """No step for the current states (row 0), and a normal one for the proposed (row 1)."""
        return np.array([np.zeros(_CHAINS), self.rng.standard_normal(_CHAINS)])

    def _chosen(self, log_density: Floats) -> tuple[Ints, Ints]:
        """The index of each chain's next state, among the current and the proposed."""
        accepted = log_density[0] - log_density[1] < self.rng.standard_exponential(_CHAINS)
        return accepted.astype(np.intp), np.arange(_CHAINS)


@cache
def _excess_prior() -> tuple[Floats, Floats]:
    """The log density of log(ν − 1) on a grid: Gamma(α, β) over α ~ U(1, 2), β ~ U(0.01, 0.1)."""
    grid = np.linspace(-15, 8, 461)
    excess, alpha = np.exp(grid)[:, None], 1 + (np.arange(20) + 0.5) / 20
    over_beta = special.gammainc(alpha + 1, 0.1 * excess) - special.gammainc(
        alpha + 1, 0.01 * excess
    )
    return grid, np.log((alpha * over_beta / excess).mean(axis=-1))


def _run(sampler: _Sampler, rope: float, draws: int, progress: Progress) -> Chains:
    """Tally the draws a block at a time, so that memory does not grow with them."""
    for _ in range(_WARM_UP):
        sampler.sweep()
    half = math.ceil(max(draws / (_CHAINS * _DRAWS_A_SWEEP), _FEWEST_SWEEPS) / 2)
    wins, shown = np.zeros(3), np.empty((0, 3))
    sums, squares = np.zeros((2, 2, 3, _CHAINS))
    origin = np.median(sampler.sweep()[:3], axis=-1, keepdims=True)
    for part in range(2):
        for start in range(0, half, _SWEEPS_AT_ONCE):
            block = np.array([sampler.sweep() for _ in range(min(_SWEEPS_AT_ONCE, half - start))])
            parameters = block[:, :3] - origin
            sums[part] += parameters.sum(axis=0)
            squares[part] += (parameters**2).sum(axis=0)
            shares = _region_shares(block, rope, sampler.rng)
            wins += np.bincount(shares.argmax(axis=-1).ravel(), minlength=3)
            shown = np.vstack([shown, shares[0, : min(draws, DRAWS_SHOWN) - len(shown)]])
            progress(len(block) / (2 * half))
    return Chains(wins / wins.sum(), shown, _agree(sums / half, squares / half, half))


def _region_shares(block: Floats, rope: float, rng: np.random.Generator) -> Floats:
    """``(draws a sweep, states, 3)``: where the next dataset's δ would lie."""
    _, log_scale, log_excess, expected, centre_std = np.hstack(list(block))
    centre = rng.normal(expected, centre_std, (_DRAWS_A_SWEEP, len(expected)))
    df, scale = 1 + np.exp(log_excess), np.exp(log_scale)
    below, not_above = (special.stdtr(df, (edge - centre) / scale) for edge in (-rope, rope))
    return np.stack([below, not_above - below, 1 - not_above], axis=-1)


def _agree(means: Floats, mean_squares: Floats, length: int) -> bool:
    """Whether every parameter's split R̂ is small, from moments by (half, parameter, chain)."""
    within = (mean_squares - means**2).mean(axis=(0, 2))
    pooled = within + means.var(axis=(0, 2), ddof=1)
    return bool((pooled <= _LARGEST_R_HAT**2 * within * length / (length - 1)).all())
