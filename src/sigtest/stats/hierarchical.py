"""The hierarchical correlated t-test (Corani et al. 2017), by Gibbs chains run side by side.

Dataset i has a true difference δᵢ ~ Student(ν, δ₀, σ₀). The Student is a normal whose precision is
multiplied by a gamma weight, which leaves only σ₀ and ν in need of Metropolis steps.
"""

# ruff: noqa: RUF002, RUF003 (the paper's Greek letters)

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, Ints, Tick, dot

_CHAINS, _WARM_UP, _SWEEPS_AT_ONCE = 40, 150, 125
_DRAWS_SHOWN = 5_000
_LARGEST_R_HAT = 1.1
# σ₀'s flat prior ends this far above the data's spread. With two datasets it must end somewhere.
_WIDEST = 1000.0
_FINEST = 1e-30  # a variance, as a share of the largest, below which only rounding is left


class Chains(NamedTuple):
    """What the chains say of the next dataset's difference: below, within or above the rope."""

    chances: Floats  # the share of draws in which each region is the likeliest
    shares: Floats  # (draws, 3): the regions' probabilities in the first draws
    converged: bool


class _Evidence(NamedTuple):
    """Each dataset's likelihood is σ⁻ⁿ exp(−[scatter + worth·(mean − δ)²] / 2σ²)."""

    means: Floats
    scatter: Floats
    worth: Floats  # in independent differences
    counts: Ints


def hierarchical(
    means: Floats,
    squares: Floats,
    counts: Ints,
    test_share: Floats,
    rope: float,
    draws: int,
    seed: int,
    tick: Tick,
) -> Chains:
    """One pair's posterior, from each dataset's mean difference and sum of squares about it.

    A dataset with one difference says nothing of its own error, and is left out. With fewer than
    two others the chances are NaN.
    """
    used = counts > 1
    if used.sum() < 2:
        tick(1)
        return Chains(np.full(3, np.nan), np.empty((0, 3)), converged=True)
    means, n, r = means[used], counts[used], np.broadcast_to(test_share, used.shape)[used]
    stds = np.sqrt(squares[used] / (n - 1))
    # x − y and y − x share their draws, as do scores in any unit.
    mirrored = means[np.argmax(means != 0)] < 0
    unit = max(np.abs(means).max(), stds.max()) or rope or 1.0
    scatter = (n - 1) * _variances(stds / unit, rope / unit) / (1 - r)
    evidence = _Evidence(means / (-unit if mirrored else unit), scatter, n / (1 + (n - 1) * r), n)

    chances, shares, converged = _run(_Sampler(evidence, seed), rope / unit, draws, tick)
    if not means.any():
        chances = (chances + chances[::-1]) / 2
    if mirrored:
        chances, shares = chances[::-1], shares[:, ::-1]
    return Chains(chances, shares, converged)


def _variances(stds: Floats, rope: float) -> Floats:
    """Constant differences vary like uniform noise over the rope, else like the steadiest."""
    varying = stds[stds > 0]
    stand_in = rope / np.sqrt(3) or (varying.min() if len(varying) else 0.0)
    variances: Floats = np.maximum(np.where(stds > 0, stds, stand_in) ** 2, _FINEST)
    return variances


class _Sampler:
    """The state of every chain: a row each, with a column for each dataset where one is due."""

    def __init__(self, evidence: _Evidence, seed: int) -> None:
        self.evidence, self.rng = evidence, np.random.default_rng(seed)
        means, scatter, worth, counts = evidence
        errors = np.sqrt(scatter / (counts * worth))
        spread = means.std() + errors.mean()
        self.widest = _WIDEST * spread
        # The chains start far apart, so that their agreement means something.
        self.deltas = means + errors * self.rng.standard_normal((_CHAINS, len(means)))
        self.centre = self.rng.choice(means, _CHAINS)
        self.scale = spread * np.exp(self.rng.uniform(-3, 1, _CHAINS))
        self.log_excess = self.rng.uniform(-1, 4, _CHAINS)  # log(ν − 1)

    def sweep(self) -> Floats:
        """Update everything once, and give δ₀, log σ₀ and log(ν − 1)."""
        means, scatter, worth, counts = self.evidence
        rng, shape = self.rng, self.deltas.shape
        misfit = scatter + worth * (means - self.deltas) ** 2
        errors = misfit / (2 * worth * rng.standard_gamma((counts - 1) / 2, shape))  # squared

        gaps = (self.deltas - self.centre[:, None]) ** 2
        self._move_tails(gaps)
        df = 1 + np.exp(self.log_excess)[:, None]
        gammas = rng.standard_gamma((df + 1) / 2, shape)
        widths = (df + gaps / self.scale[:, None] ** 2) / (2 * gammas)  # 1 / the gamma weights

        # Given the δᵢ, σ₀ moves freely where the datasets are precise. Without them, elsewhere.
        drawn = (gaps / widths).sum(axis=-1) / rng.chisquare(len(means) - 1, _CHAINS)
        self.scale = np.where(drawn < self.widest**2, np.sqrt(drawn), self.scale)
        self._move_population(widths, errors)

        prior = self.scale[:, None] ** 2 * widths
        pull = errors / (errors + prior)
        self.deltas = means + pull * (self.centre[:, None] - means)
        self.deltas += np.sqrt(pull * prior) * rng.standard_normal(shape)
        return np.array([self.centre, np.log(self.scale), self.log_excess])

    def _move_tails(self, gaps: Floats) -> None:
        """A Metropolis step for ν, with the weights integrated out."""
        q = gaps.shape[-1]
        step = min(2.0, 16 / np.sqrt(q)) * self.rng.standard_normal(_CHAINS)
        log_excess = np.array([self.log_excess, self.log_excess + step])
        df = 1 + np.exp(log_excess)
        tails = np.log1p(gaps / (df * self.scale**2)[..., None]).sum(axis=-1)
        log_density = (
            np.interp(log_excess, *_excess_prior(), left=-np.inf, right=-np.inf)
            - q * (special.betaln(0.5, df / 2) + np.log(df) / 2)
            - (df + 1) / 2 * tails
        )
        self.log_excess = log_excess[self._chosen(log_density)]

    def _move_population(self, widths: Floats, errors: Floats) -> None:
        """A Metropolis step for σ₀ with δ₀ and every δᵢ integrated out, and then a draw of δ₀."""
        means = self.evidence.means
        scale = np.array([self.scale, self.scale * np.exp(self.rng.standard_normal(_CHAINS))])
        precisions = 1 / (scale[..., None] ** 2 * widths + errors)
        total = precisions.sum(axis=-1)
        centre = dot(precisions, means) / total
        misfit = dot(precisions, (means - centre[..., None]) ** 2)
        log_density = np.log(scale) + (np.log(precisions).sum(axis=-1) - np.log(total) - misfit) / 2
        chosen = self._chosen(np.where(scale < self.widest, log_density, -np.inf))
        self.scale = scale[chosen]
        self.centre = centre[chosen] + self.rng.standard_normal(_CHAINS) / np.sqrt(total[chosen])

    def _chosen(self, log_density: Floats) -> tuple[Ints, Ints]:
        """The index of each chain's next state, among the current (row 0) and proposed (row 1)."""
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


def _run(sampler: _Sampler, rope: float, draws: int, tick: Tick) -> Chains:
    """Tally the draws a block at a time, so that memory does not grow with them."""
    for _ in range(_WARM_UP):
        sampler.sweep()
    half = max(-(-draws // (2 * _CHAINS)), 2)
    wins, shown = np.zeros(3), np.empty((0, 3))
    sums, squares = np.zeros((2, 2, 3, _CHAINS))
    origin = np.median(sampler.sweep(), axis=-1, keepdims=True)
    for part in range(2):
        for start in range(0, half, _SWEEPS_AT_ONCE):
            block = np.array([sampler.sweep() for _ in range(min(_SWEEPS_AT_ONCE, half - start))])
            sums[part] += (block - origin).sum(axis=0)
            squares[part] += ((block - origin) ** 2).sum(axis=0)
            shares = _region_shares(block, rope)
            wins += np.bincount(shares.argmax(axis=-1), minlength=3)
            shown = np.vstack([shown, shares[: min(draws, _DRAWS_SHOWN) - len(shown)]])
            tick(len(block) / (2 * half))
    return Chains(wins / wins.sum(), shown, _agree(sums / half, squares / half, half))


def _region_shares(block: Floats, rope: float) -> Floats:
    centre, log_scale, log_excess = block.transpose(1, 0, 2).reshape(3, -1)
    df, scale = 1 + np.exp(log_excess), np.exp(log_scale)
    below, not_above = special.stdtr(df, (np.array([[-rope], [rope]]) - centre) / scale)
    return np.stack([below, not_above - below, 1 - not_above], axis=-1)


def _agree(means: Floats, mean_squares: Floats, length: int) -> bool:
    """Whether every parameter's split R̂ is small, from moments by (half, parameter, chain)."""
    within = (mean_squares - means**2).mean(axis=(0, 2))
    pooled = within + means.var(axis=(0, 2), ddof=1)
    return bool((pooled <= _LARGEST_R_HAT**2 * within * length / (length - 1)).all())
