"""The grammar's curves: each is a function of an argument `u` and of a few numbers.

The numbers may be arrays, which evaluates a whole grid of curves at once.
"""

from __future__ import annotations

from typing import Any

from potgui.learn.laws.shape import BRACKET, Shape, Term, applied, plus, scaled


def itself(u: Shape) -> Term:
    return u[0]


def exp(u: Shape, rate: Any) -> Term:
    return applied("exp", scaled(u, rate))


def log(u: Shape, scale: Any, power: float = 1.0) -> Term:
    return applied("log", scaled(u, scale), power)


def log_squared(u: Shape, scale: Any) -> Term:
    return log(u, scale, 2.0)


def sin(u: Shape, rate: Any) -> Term:
    return applied("sin", scaled(u, rate))


def cos(u: Shape, rate: Any) -> Term:
    return applied("cos", scaled(u, rate))


def tanh(u: Shape, rate: Any) -> Term:
    return applied("tanh", scaled(u, rate))


def atan(u: Shape, rate: Any) -> Term:
    return applied("atan", scaled(u, rate))


def hyperbola(u: Shape, pole: Any) -> Term:
    return applied(BRACKET, plus(-pole, u), -1.0)


def parabola(u: Shape, centre: Any) -> Term:
    return applied(BRACKET, plus(-centre, u), 2.0)


def rise(u: Shape, rate: Any, weight: Any = -1.0, power: float = 1.0) -> Term:
    return applied(BRACKET, plus(1.0, (exp(u, rate).scaled(weight),)), power)


def step(u: Shape, rate: Any, weight: Any) -> Term:
    return rise(u, rate, weight, -1.0)


def bell(u: Shape, centre: Any, width: Any) -> Term:
    return exp((parabola(u, centre),), -(width**-2))


def resonance(u: Shape, centre: Any, width: Any) -> Term:
    return hyperbola((parabola(u, centre),), -(width**2))


# A curve that starts out straight, over its argument: it bends a power of u that is there already.


def sin_bend(u: Shape, rate: Any) -> Term:
    return sin(u, rate).times(applied(BRACKET, u, -1.0))


def rise_bend(u: Shape, rate: Any) -> Term:
    return rise(u, rate).times(applied(BRACKET, u, -1.0))


def tanh_bend(u: Shape, rate: Any) -> Term:
    return tanh(u, rate).times(applied(BRACKET, u, -1.0))


def log_bend(u: Shape, rate: Any) -> Term:
    return applied("log", plus(1.0, scaled(u, rate))).times(applied(BRACKET, u, -1.0))
