import re
import sys
from decimal import Decimal
from fractions import Fraction

import mpmath
import numpy as np
import pytest

from relupoly.explore import Check, require


@pytest.mark.parametrize("value", [0, 5, 2.5, "3", None, True, [2], float("nan"), np.arange(2)])
def test_unusable_parameter_is_quoted_as_it_was_typed(value, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with pytest.raises(ValueError, match="Choose a whole number from 1 to 4") as raised:
        require("k", value, 1, 4, whole=True)
    assert raised.value._render_traceback_()[0].startswith(f"k = {value!r} will not work")


@pytest.mark.parametrize(
    ("value", "low", "high", "whole", "typed"),
    [
        (2.5e4, 10, 10**9, True, ["25_000"]),
        (1e12, 10, 1e9, True, ["10", "1e+09"]),
        (0, 1, 1_234_567, True, ["1", "1.23456e+06"]),
        (0, 1 / 3, 2 / 3, False, ["0.333334", "0.666666"]),
        (5, 1e-7, 0.3, False, ["1e-07", "0.3"]),
    ],
)
def test_what_a_refusal_suggests_can_be_typed_and_is_accepted(value, low, high, whole, typed):
    with pytest.raises(ValueError) as raised:
        require("n", value, low, high, whole=whole)
    assert re.findall(r"\d[\d_.e+-]*(?<!\.)", str(raised.value).partition("here.")[2]) == typed
    for text in typed:
        exec(f"n = {text}; require('n', n, {low}, {high}, whole={whole})", {"require": require})


@pytest.mark.parametrize(("typed", "meant"), [("1e6", 10**6), ("3.0", 3), ("1e23", 10**23)])
def test_whole_float_becomes_the_integer_that_was_meant(typed, meant):
    names = {"require": require}
    exec(f"n = {typed}; require('n', n, 1, 10**30, whole=True)", names)
    assert type(names["n"]) is int and names["n"] == meant


def broken(x):
    return x[5]


@pytest.mark.parametrize(
    ("attempt", "expected", "verdict"),
    [
        (lambda: [1, 2 + 1e-9], [1, 2], "Correct."),
        (lambda: ..., 1, "f is still ..."),
        (lambda: [..., 2], [1, 2], "f is still ..."),
        (lambda: 2 * ..., 1, "still has a ..."),
        (lambda: None, 1, "Is a return missing?"),
        (lambda: "1", 1, "should hold numbers"),
        (lambda: 1, [1, 1], "has shape (), and should have shape (2,)"),
        (
            lambda: [[1, 2], [3, 5]],
            [[1, 2], [3, 4]],
            "Entry 1, 1 of f is 5, and should be 4. Hint.",
        ),
        (lambda: 0.50001, 0.5, "f is 0.50001, and should be 0.5."),
        (lambda: float("nan"), 0.5, "f is undefined, and should be 0.5."),
        (lambda: broken([]), 1, "raised IndexError in "),
        (lambda: sys.exit(0), 1, "raised SystemExit"),
        (lambda: mpmath.mpf(1) / 3, 1 / 3, "Correct."),
        (lambda: mpmath.pi, np.pi, "Correct."),
        (lambda: mpmath.mpc(0, 1), 1j, "Correct."),
        (lambda: 2**70, 2.0**70, "Correct."),
        (lambda: 10**400 + 1, 10**400, "Correct."),
        (lambda: 0.25, Fraction(1, 4), "Correct."),
        (lambda: [Fraction(1, 2), Decimal("0.1"), np.float32(2)], [0.5, 0.1, 2], "Correct."),
        (lambda: np.array([[Decimal("inf")]]), [[np.inf]], "Correct."),
        (lambda: Fraction(1, 3), np.inf, "f is 0.333, and should be ∞."),
        (lambda: Decimal("nan"), 1, "f is undefined, and should be 1."),
        (lambda: [1, Fraction(1, 3)], [1, 0.3334], "Entry 1 of f is 0.3333, and should be 0.3334."),
        (lambda: 10**400, 1.5, "f is 10⁴⁰⁰, and should be 1.5."),
        (lambda: np.ma.masked_equal([1, 2], 2), [1, 2], "f has masked entries"),
        (lambda: [Fraction(1), None], [1, 2], "should hold numbers"),
    ],
)
def test_check_says_what_is_wrong(attempt, expected, verdict, capsys):
    with Check() as check:
        check.close("f", attempt(), expected, hint="Hint.")
    assert verdict in capsys.readouterr().out


@pytest.mark.parametrize(("answer", "way"), [(0, "larger"), (Decimal("0.5"), "smaller")])
def test_check_of_a_final_answer_does_not_give_it_away(answer, way, capsys):
    with Check() as check:
        check.close("share", answer, 0.384, reveal=False)
    assert capsys.readouterr().out == f"Not yet. share is {answer}, and should be {way}.\n"


@pytest.mark.parametrize("graded", [False, True])
def test_check_can_be_interrupted(graded, capsys):
    stderr = sys.stderr
    with pytest.raises(KeyboardInterrupt), Check(graded=graded):
        raise KeyboardInterrupt
    assert capsys.readouterr().out == "" and sys.stderr is stderr


@pytest.mark.parametrize(
    "attempt", [lambda: 2, lambda: ..., lambda: broken([]), lambda: next(iter([])), sys.exit]
)
def test_graded_check_raises_the_verdict_that_another_prints(attempt, capsys):
    with Check() as check:
        check.close("f", attempt(), 1)
    with pytest.raises(ValueError, match="Not yet") as raised, Check(graded=True) as check:
        check.close("f", attempt(), 1)
    assert raised.value._render_traceback_() == capsys.readouterr().out.splitlines()


def test_graded_check_keeps_a_right_answers_warnings_off_standard_error(capsys):
    with Check(graded=True) as check:
        print("A warning.", file=sys.stderr)
        check.close("f", 1, 1)
    print("Later.", file=sys.stderr)
    assert capsys.readouterr() == ("A warning.\nCorrect.\n", "Later.\n")
