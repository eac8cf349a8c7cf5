"""The marking of a reader's attempt at an exercise."""

from __future__ import annotations

import numbers
import sys
from types import TracebackType
from typing import Any, Self

import mpmath
import numpy as np
from numpy.typing import ArrayLike

from relupoly import _checks as check
from relupoly._calling import in_one_line
from relupoly.explore.numerals import MAX_DIGITS, as_decimal, pretty

PASSED, FAILED = "Correct.", "Not yet."


class _Wrong(Exception):
    pass


class _NotYet(check.PlainError):
    def _render_traceback_(self) -> list[str]:
        return [str(self)]


class Check:
    """Marks an attempt at an exercise. Use it in a ``with`` block, which prints the verdict.

    The block stops at the first thing that is wrong, and reports an error in the attempt in the
    same way. It raises nothing, so the rest of a notebook still runs.

    A check that is `graded` raises a ``ValueError`` with the verdict on a wrong attempt, since that
    is how a tool such as nbgrader knows of one. A notebook shows the verdict alone.

    Examples
    --------
    >>> def cube(x):
    ...     return 3 * x
    >>> with Check() as check:
    ...     check.close("cube(0)", cube(0), 0)
    ...     check.close("cube(2)", cube(2), 8, hint="A power is written **.")
    Not yet. cube(2) is 6, and should be 8. A power is written **.
    """

    def __init__(self, *, graded: bool = False) -> None:
        self._graded = graded

    def __enter__(self) -> Self:
        if self._graded:  # nbgrader would give no marks to a right answer that warns
            self._stderr, sys.stderr = sys.stderr, sys.stdout
        return self

    def __exit__(self, kind: Any, error: BaseException | None, trace: TracebackType | None) -> bool:
        if self._graded:
            sys.stderr = self._stderr
        if error is None:
            verdict = PASSED
        elif isinstance(error, _Wrong):
            verdict = f"{FAILED} {error}"
        elif isinstance(error, TypeError) and "ellipsis" in str(error):
            verdict = f"{FAILED} Your code still has a ... to be filled in."
        elif isinstance(error, Exception | SystemExit):
            verdict = f"{FAILED} Checking your code raised {in_one_line(error)}"
        else:
            return False
        if self._graded and error is not None:
            raise _NotYet(verdict) from None
        print(verdict)
        return True

    def that(self, holds: Any, message: str) -> None:
        """Stop with this message, unless `holds` is true, or is an array that is true all over."""
        if not np.all(holds):
            raise _Wrong(message)

    def close(
        self,
        name: str,
        value: Any,
        expected: ArrayLike,
        *,
        rtol: float = 1e-6,
        atol: float = 1e-12,
        hint: str = "",
        reveal: bool = True,
    ) -> None:
        """Stop unless `value` is near `expected`, as NumPy's ``isclose`` judges it.

        Numbers may be of any kind, such as a `Fraction`, a `Decimal` or one of mpmath's.
        Arrays must have one shape. The message calls the value `name`, and ends with `hint`.
        Unless it may `reveal` what is expected, it says only which way the value is off.
        """
        self.that(not np.ma.is_masked(value), f"{name} has masked entries.")
        got, wanted = np.asarray(value), np.asarray(expected)
        is_blank = got.dtype == object and any(entry is ... for entry in got.flat)
        self.that(not is_blank, f"{name} is still ..., which you are to fill in.")
        self.that(value is not None, f"{name} is None. Is a return missing?")
        if got.dtype.kind not in "biufc" and not all(map(_is_number, got.flat)):
            raise _Wrong(" ".join(f"{name} should hold numbers, but is {value!r:.60}.".split()))
        shapes = f"{name} has shape {got.shape}, and should have shape {wanted.shape}."
        self.that(got.shape == wanted.shape, f"{shapes} {hint}".strip())
        rtol, is_float = check.real("rtol", rtol, 0), object not in (got.dtype, wanted.dtype)
        is_close: Any = np.isclose if is_float else np.vectorize(_is_close, [bool])
        near = np.asarray(is_close(got, wanted, rtol=rtol, atol=atol))
        if not near.all():
            at = tuple(map(int, np.argwhere(~near)[0]))
            place = f"Entry {', '.join(map(str, at))} of {name}" if at else name
            pair = got.item(at), wanted.item(at)
            is_, should = _told_apart(*pair)
            if not reveal:
                with mpmath.workdps(2 * MAX_DIGITS):
                    should = "smaller" if mpmath.fsub(*pair).real > 0 else "larger"
            raise _Wrong(f"{place} is {is_}, and should be {should}. {hint}".strip())


def _is_number(value: Any) -> bool:
    return isinstance(value, numbers.Number) or hasattr(value, "_mpf_")  # such as mpmath's pi


def _is_close(value: Any, expected: Any, rtol: float, atol: float) -> bool:
    """NumPy's rule, for numbers that a float may not hold."""
    with mpmath.workdps(2 * MAX_DIGITS):
        got, wanted = mpmath.mpmathify(value), mpmath.mpmathify(expected)
        is_near = mpmath.isfinite(wanted) and abs(got - wanted) <= atol + rtol * abs(wanted)
        return got == wanted or is_near


def _told_apart(*values: Any) -> list[str]:
    """With as few digits as show that they differ."""
    if any(isinstance(value, bool | complex | mpmath.mpc) for value in values):
        return list(map(str, values))
    for digits in range(3, MAX_DIGITS + 1):
        if len({f"{as_decimal(value):.{digits - 1}e}" for value in values}) > 1:
            break
    return [pretty(value, digits) for value in values]
