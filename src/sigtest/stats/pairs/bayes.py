"""The Bayesian sign and signed-rank tests (Benavoli et al. 2017).

Each gives ``(pairs, 3)`` probabilities: x − y lies below the region of practical
equivalence (the rope), within it, or above it.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy import special

from sigtest.stats.arrays import Floats, Ints, Progress, quotient
from sigtest.stats.differences import Differences
from sigtest.stats.tolerance import DOUBLE_PRECISION

# Weights of the prior's one pseudo-observation, at a difference of 0, as in the authors' baycomp.
SIGNED_RANK_PRIOR, SIGN_PRIOR = 0.5, 1.0
_WEIGHTS_AT_ONCE = 2**17
_WEIGHED_UP_TO, _GROUPS = 256, 64  # more distinct differences than the first are put in groups


def _sign_counts(d: Differences, rope: float) -> Floats:
    """The parameters of the sign test's Dirichlet posterior."""
    beyond = np.abs(d.values) - d.tolerance > rope
    below, above = (beyond & (d.values < 0)).sum(axis=-1), (beyond & (d.values > 0)).sum(axis=-1)
    return np.stack([below, d.n - below - above + SIGN_PRIOR, above], axis=-1)


def sign(d: Differences, rope: float) -> Floats:
    """The chance that each outcome is the most frequent, by quadrature and not by sampling."""
    counts, base = _sign_counts(d, rope), d.values.shape[-1] + 2
    below, within, above = counts.astype(np.int64).T
    _, first, which = np.unique(
        (below * base + within) * base + above, return_index=True, return_inverse=True
    )
    counts = counts[first]
    # A Dirichlet's largest share is the largest of independent gammas: integrate over its log.
    largest = counts.max(axis=-1)
    reach = 7 / np.sqrt(largest)
    log_x = np.log(largest) + np.linspace(-reach - 25 / largest, np.minimum(reach, 3.5), 128)
    x, shapes = np.exp(log_x)[..., None], np.maximum(counts, 1e-300)
    density = np.exp(shapes * log_x[..., None] - x - special.gammaln(shapes)) * (counts > 0)
    lower = special.gammainc(shapes, x)
    mass = (density * (np.roll(lower, 1, axis=-1) * np.roll(lower, 2, axis=-1))).sum(axis=0)
    chances: Floats = (mass / mass.sum(axis=-1, keepdims=True))[which]
    return chances


class _Sample(NamedTuple):
    """One pair's sorted differences, with a sign that gives x − y and y − x the same draws."""

    counts: Ints  # the units behind each value
    mirrored: bool  # the signs were reversed
    # For the pseudo-observation and each value: how many values it averages with to below the
    # region, and to no more than its top. Each comes twice, as a mean on the edge counts half.
    below: tuple[Ints, Ints]
    not_above: tuple[Ints, Ints]
    on_edge: float  # the pseudo-observation's own share of each side

    def masses(self, weights: Floats, running: Floats) -> tuple[Floats, Floats]:
        """For each draw, the weight of the pairwise means below the rope, and not above it."""

        def mass(edges: tuple[Ints, Ints], own: float) -> Floats:
            reached = running[edges[0]]
            if not np.array_equal(*edges):
                reached = (reached + running[edges[1]]) / 2
            with_prior = weights[0] * (reached[0] + own * weights[0])
            total: Floats = np.einsum("ij,ij->j", weights, reached) + with_prior
            return total

        return mass(self.below, self.on_edge), mass(self.not_above, 1 - self.on_edge)


class _Groups(NamedTuple):
    """A large sample as groups of neighbouring values, each of which shares one weight."""

    counts: Ints
    mirrored: bool
    # For every two groups, the pseudo-observation first: the share of their pairwise means.
    below: Floats
    not_above: Floats

    def masses(self, weights: Floats, _: Floats) -> tuple[Floats, Floats]:
        below, not_above = (
            np.einsum("ij,ij->j", weights, table @ weights)
            for table in (self.below, self.not_above)
        )
        return below, not_above


def _grouped(sample: _Sample) -> _Groups:
    """Groups of equally many distinct values. A common value, such as 0, stays on its own."""
    counts = sample.counts
    common = np.flatnonzero(counts * _GROUPS >= counts.sum())
    even = np.linspace(0, len(counts), _GROUPS + 1).astype(np.int64)
    cuts = np.unique(np.concatenate([even, common, common + 1]))
    before = np.append(0, np.cumsum(counts))
    bounds = before[cuts]
    sizes = np.diff(bounds)

    def table(edges: tuple[Ints, Ints], own: float) -> Floats:
        shares = np.zeros((len(cuts), len(cuts)), dtype=np.float32)
        for edge in edges:
            for group, (start, stop) in enumerate(pairwise(cuts), 1):
                partners = before[edge[start + 1 : stop + 1], None] - bounds[:-1]
                pairs = counts[start:stop] @ np.clip(partners, 0, sizes)
                shares[group, 1:] += pairs / (2 * sizes * sizes[group - 1])
            shares[0, 1:] += np.clip(before[edge[0]] - bounds[:-1], 0, sizes) / (2 * sizes)
        shares[:, 0] = own, *shares[0, 1:]
        return shares

    below = table(sample.below, sample.on_edge)
    return _Groups(sizes, sample.mirrored, below, table(sample.not_above, 1 - sample.on_edge))


def _sample(d: Differences, row: int, rope: float) -> _Sample | _Groups:
    used = slice(None) if d.present is None else d.present[row]
    values, tolerance = d.values[row, used], d.tolerance[row, used]
    mirrored = bool(values[np.argmax(values != 0)] < 0)
    values = -values if mirrored else values
    _, kept, counts = np.unique(values, return_index=True, return_counts=True)
    if len(values) <= _WEIGHED_UP_TO and 4 * len(kept) > len(values):
        # Merging equal values pays only where they abound: pairs with unit weights share draws.
        kept, counts = np.argsort(values), np.ones(len(values), dtype=np.int64)
    values = values[kept]
    partners, allowed = (
        np.append(0.0, values),
        2 * np.append(rope * DOUBLE_PRECISION, tolerance[kept]),
    )
    allowed = np.maximum(allowed, 4 * allowed[0])

    def reaching(edge: float) -> tuple[Ints, Ints]:
        return (
            values.searchsorted(2 * edge - partners - allowed, "left"),
            values.searchsorted(2 * edge - partners + allowed, "right"),
        )

    sample = _Sample(counts, mirrored, reaching(-rope), reaching(rope), 0.0 if rope else 0.5)
    return sample if len(counts) <= _WEIGHED_UP_TO else _grouped(sample)


def _weights(counts: Ints, draws: int, seed: int) -> Iterator[tuple[Floats, Floats]]:
    """Batches of gamma weights, the prior's first, and the running sums of the others."""
    rng = np.random.default_rng(seed)
    step = _WEIGHTS_AT_ONCE // len(counts)
    for start in range(0, draws, step):
        size = min(step, draws - start)
        weights = np.empty((len(counts) + 1, size), dtype=np.float32)
        weights[0] = rng.standard_gamma(SIGNED_RANK_PRIOR, size)
        if counts.max() == 1:
            rng.standard_exponential(out=weights[1:], dtype=np.float32)
        else:
            weights[1:] = rng.standard_gamma(counts[:, None], (len(counts), size))
        running = np.zeros_like(weights)
        for row in range(len(counts)):  # several times faster than cumsum down the columns
            np.add(running[row], weights[row + 1], out=running[row + 1])
        yield weights, running


def _shares(sample: _Sample | _Groups, weights: Floats, running: Floats) -> Floats:
    """The share of the pairwise means below, within and above the region, for each draw."""
    below, not_above = sample.masses(weights, running)
    whole = (weights[0] + running[-1]) ** 2
    shares: Floats = np.stack([below, not_above - below, whole - not_above]) / whole
    return shares[::-1] if sample.mirrored else shares


def signed_rank(d: Differences, rope: float, draws: int, seed: int, progress: Progress) -> Floats:
    """The chance that each outcome holds the most weight under a Dirichlet process posterior."""
    wins = np.zeros((len(d.n), 3))
    alike: defaultdict[bytes, dict[int, _Sample | _Groups]] = defaultdict(dict)
    for row in np.flatnonzero(d.n > 1).tolist():
        sample = _sample(d, row, rope)
        alike[sample.counts.tobytes()][row] = sample
    for samples in alike.values():
        for weights, running in _weights(next(iter(samples.values())).counts, draws, seed):
            for row, sample in samples.items():
                shares = _shares(sample, weights, running)
                largest = shares == shares.max(axis=0)
                wins[row] += [np.count_nonzero(outcome) for outcome in largest]
            progress(len(samples) * weights.shape[-1] / draws)
    # With no region and no differences the two sides are tied in every draw, but for rounding.
    wins[(rope == 0) & (d.above + d.below == 0)] = 1, 0, 1
    return quotient(wins, wins.sum(axis=-1, keepdims=True))


def signed_rank_draws(d: Differences, rope: float, draws: int, seed: int) -> Floats:
    """``(draws, 3)`` shares from the signed-rank posterior of the first pair."""
    sample = _sample(d, 0, rope)
    return np.hstack([_shares(sample, *batch) for batch in _weights(sample.counts, draws, seed)]).T


def sign_draws(d: Differences, rope: float, draws: int, seed: int) -> Floats:
    """``(draws, 3)`` shares from the sign test's posterior of the first pair."""
    weights = np.random.default_rng(seed).standard_gamma(_sign_counts(d, rope)[0], (draws, 3))
    return quotient(weights, weights.sum(axis=-1, keepdims=True))
