"""The best odd rational denoiser of a given degree in the spike-and-slab model.

It is x r(v) / q(v), where √v is x over the modulus of the Bayes denoiser's pole. For a given q
the numerator solves a linear problem, so the search is over q alone. That is a product of factors
(v - a)² + abv, with one factor v + c if its degree is odd. We search over the logarithms of a, b
and c, so no pole can be real.
"""

from __future__ import annotations

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import optimize

from relupoly import _checks as check
from relupoly._blocks import entrywise
from relupoly._checks import Floats
from relupoly.sparse.model import SpikeSlab, joint_law
from relupoly.sparse.pole import Excess, bayes_pole, project, require_pole
from relupoly.sparse.quadrature import squared_errors

_MAX_DEGREE = 15
_FAR = 30  # a pole with this logarithm is as good as at infinity


def _factors(logs: Floats) -> tuple[Floats, Floats, Floats]:
    """The values of a, of b and of c."""
    numbers, paired = np.exp(logs), logs.size // 2 * 2
    return numbers[:paired:2], numbers[1:paired:2], numbers[paired:]


def _basis(logs: Floats, t: Floats) -> Floats:
    """Along a last axis, t v^j / q(v) for each power j, where v = t²."""
    (*pairs, odd), v = _factors(logs), t**2
    q = math.prod((v - a) ** 2 + a * b * v for a, b in zip(*pairs, strict=True))
    columns = [t / (q * math.prod(v + c for c in odd))]
    for _ in logs:
        columns.append(columns[-1] * v)
    return np.stack(columns, axis=-1)


def _changes(logs: Floats, t: Floats) -> Floats:
    """The derivatives of ln q(t²), with a row for each t and a column for each logarithm."""
    (a, b, c), v = _factors(logs), t[:, None] ** 2
    pairs = np.stack([2 * a * (a - v) + a * b * v, a * b * v]) / ((v - a) ** 2 + a * b * v)
    return np.hstack([pairs.transpose(1, 2, 0).reshape(t.size, -1), c / (v + c)])


@dataclass(frozen=True, eq=False)
class BestRational:
    """The result of `best_rational`. Call it to estimate Z from X, entry by entry.

    Source: chapter 20, "Three families".
    """

    model: SpikeSlab
    """The model for which it is best."""
    degree: int
    """The degree of the numerator, which is also the number of parameters."""
    risk: float
    """The risk on Y when the function is applied to every coordinate."""
    _logs: Floats = field(repr=False)
    _numerator: Floats = field(repr=False)

    @property
    def poles(self) -> NDArray[np.complex128]:
        """All degree - 1 of them, from the lowest height up. One that is not needed is far away."""
        a, b, c = _factors(self._logs)
        larger = a * (1 - b / 2 - np.sqrt(b * (b / 4 - 1) + 0j))
        roots = abs(bayes_pole(self.model)) * np.sqrt(np.concatenate([larger, a**2 / larger, -c]))
        both = np.append(roots, -roots)
        return both[np.argsort(np.abs(both.imag), kind="stable")]

    @check.finite_result("x is so far out that the rational function overflows float64")
    def __call__(self, x: ArrayLike) -> Floats:
        radius = abs(bayes_pole(self.model))
        return entrywise(
            lambda x: _basis(self._logs, x / radius) @ self._numerator,
            check.reals("x", x),
            each=self.degree + 1,
        )


def _with_pole(logs: Floats, new: float) -> Floats:
    """The logarithms for q(v) (v + exp(new))."""
    if logs.size % 2 == 0:
        return np.append(logs, new)
    # (v + c)(v + c') has a = √(cc') and b = 2 + (c + c')/a.
    pair = (logs[-1] + new) / 2, math.log(2 + 2 * math.cosh((logs[-1] - new) / 2))
    return np.append(logs[:-1], pair)


def _true_poles(odds: float, size: int) -> Floats:
    """The logarithms for the nearest poles of the Bayes denoiser."""
    squares = (odds + 1j * math.pi * np.arange(1, size, 2)) / math.hypot(odds, math.pi)
    pairs = np.column_stack([np.abs(squares), 4 * np.sin(np.angle(squares) / 2) ** 2])
    return np.append(np.log(pairs), np.zeros(size % 2))


@lru_cache(maxsize=256)
def _best(model: SpikeSlab, size: int) -> BestRational:
    """With a denominator of degree `size` in v."""
    excess = Excess(model)
    z, roots, target = excess.rule()
    t = z / abs(excess.pole)
    # A pole may have half the angle of the true one. With less it could hide between the nodes.
    low = np.full(size, -5.0)
    low[1::2] = _true_poles(excess.odds, 2)[1] - math.log(4)

    def fit(logs: Floats) -> tuple[Floats, Floats]:
        return project(roots[:, None] * _basis(logs.clip(low, _FAR), t), target)

    def jacobian(logs: Floats) -> Floats:
        """How a change of q moves the fit, less what the numerator can undo."""
        kept = logs.clip(low, _FAR)
        moves = (fit(kept)[1] + target)[:, None] * _changes(kept, t) * (kept == logs)
        return project(roots[:, None] * _basis(kept, t), moves)[1]

    def search(start: Floats) -> Floats:
        options = {"method": "lm", "x_scale": 1, "max_nfev": 60}
        return optimize.least_squares(lambda logs: fit(logs)[1], start, jacobian, **options).x

    def measured(logs: Floats) -> BestRational:
        numerator = model.gamma**2 / model.slab_scale * fit(logs)[0]
        f = BestRational(model, 2 * size + 1, math.nan, logs.clip(low, _FAR), numerator)
        return replace(f, risk=float(squared_errors(joint_law(model), f).sum()))

    if not size:
        return measured(np.empty(0))
    below = _best(model, size - 1)._logs
    # At a low degree in a high dimension, the best poles are much further out than the true ones:
    # as far as the tail of the signal, so one start is at |z| = e.
    near = _true_poles(excess.odds, size)
    tail = near + 2 - 2 * math.log(abs(excess.pole))
    starts = near, near + 2, near + 4, tail, _with_pole(below, 0)
    found = [*map(search, starts), _with_pole(below, _FAR)]
    return min(map(measured, found), key=lambda f: f.risk)


def best_rational(model: SpikeSlab, degree: int) -> BestRational:
    """The odd rational function with the least risk that a search finds.

    `degree` is an odd number from 1 to 15. It is the degree of the numerator, and the denominator
    has one less. No pole is real. The risk is exact for the function returned, but its optimality
    is not certified. Both laws must be Gaussian, and k < n.

    Source: chapter 20, "Three families".

    Examples
    --------
    >>> f = best_rational(SpikeSlab(n=10_000, k=5, sigma=0.06), degree=9)
    >>> round(f.risk, 5), round(float(abs(f.poles[0].imag)), 2)
    (0.04486, 0.05)
    """
    require_pole("best_rational", model)
    if not (degree := check.integer("degree", degree, 1, _MAX_DEGREE)) % 2:
        raise ValueError(f"degree must be odd, as the denoiser is, got {degree}")
    return _best(model, degree // 2)
