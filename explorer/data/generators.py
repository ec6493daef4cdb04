"""Generators of synthetic points.

Every generator transforms the same random draws. A change of noise therefore moves the points
smoothly, and adding a point leaves the others where they are.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.data.table import Column

Curve = Callable[[Vector], Vector]
Sample = tuple[Vector, Vector, Vector]  # two coordinates and a class

# Multiples of the golden ratio, modulo 1, cover the interval evenly however many are taken.
GOLDEN_STEP = (5**0.5 - 1) / 2


@dataclass(frozen=True)
class Draws:
    """The random numbers from which m points are made."""

    index: Indices
    uniform: Matrix  # (2, m), from 0 to 1
    normal: Matrix  # (2, m)
    phase: float

    @classmethod
    def of(cls, m: int, seed: int) -> "Draws":
        first, second = np.random.default_rng(seed).spawn(2)
        phase = first.random()
        return cls(np.arange(m), first.random((m, 2)).T, second.normal(size=(m, 2)).T, phase)

    def along(self, groups: int = 1) -> Vector:
        """Positions from 0 to 1, roughly evenly spread within each of the interleaved groups."""
        turn = self.index // groups
        return (self.phase + GOLDEN_STEP * turn + 0.06 * self.uniform[0]) % 1

    def scatter(self, x1: Vector, x2: Vector, classes: Vector, noise: float) -> Sample:
        return x1 + noise * self.normal[0], x2 + noise * self.normal[1], classes


def straight(x: Vector) -> Vector:
    return 1 + x


def wave(x: Vector) -> Vector:
    return 1.5 * np.sin(1.6 * x) + 0.3 * x


def line(draws: Draws, noise: float) -> Sample:
    """x is off centre, so that the cost's contours are ellipses and descent's path bends."""
    return _around(straight, -1.3 + 4 * draws.along(), draws, noise)


def curve(draws: Draws, noise: float) -> Sample:
    return _around(wave, -2.2 + 4.4 * draws.along(), draws, noise)


def _around(truth: Curve, x: Vector, draws: Draws, noise: float) -> Sample:
    return x, truth(x) + noise * draws.normal[1], np.zeros(len(x))


def blobs(draws: Draws, noise: float) -> Sample:
    return _clouds([(-1.5, -0.9), (1.5, -0.7), (0.0, 1.4)], draws, noise)


def overlap(draws: Draws, noise: float) -> Sample:
    return _clouds([(-0.75, -0.5), (0.75, 0.5)], draws, noise)


def separable(draws: Draws, noise: float) -> Sample:
    """Each point is within 3 × noise of its centre, so the default classes never overlap."""
    length = np.hypot(*draws.normal)
    bounded = draws.normal * (3 * np.tanh(length / 3) / length)
    classes = draws.index % 2
    side = 2 * classes - 1
    return 1.25 * side + noise * bounded[0], 0.85 * side + noise * bounded[1], classes


def xor(draws: Draws, noise: float) -> Sample:
    corners = [(-1.2, -1.2), (1.2, -1.2), (1.2, 1.2), (-1.2, 1.2)]
    x1, x2, corner = _clouds(corners, draws, noise)
    return x1, x2, corner % 2


def _clouds(centres: list[tuple[float, float]], draws: Draws, noise: float) -> Sample:
    classes = draws.index % len(centres)
    x1, x2 = np.array(centres)[classes].T
    return draws.scatter(x1, x2, classes, noise)


def circles(draws: Draws, noise: float) -> Sample:
    classes = draws.index % 2
    radius, angle = np.where(classes, 0.7, 2.0), 2 * np.pi * draws.along(2)
    return draws.scatter(radius * np.cos(angle), radius * np.sin(angle), classes, noise)


def moons(draws: Draws, noise: float) -> Sample:
    classes = draws.index % 2
    side, angle = 1 - 2 * classes, np.pi * draws.along(2)
    x1, x2 = 1.4 * np.cos(angle) - 0.7, 1.5 * np.sin(angle) - 0.35
    return draws.scatter(side * x1, side * x2, classes, noise)


def spirals(draws: Draws, noise: float) -> Sample:
    """The arms are about two apart, which a Gaussian of σ = 1 can follow."""
    classes = draws.index % 2
    # The square root puts more of the points on the long outer turns.
    angle = 3 * np.pi * np.sqrt(0.015 + 0.985 * draws.along(2))
    radius = 0.6 * angle * (1 - 2 * classes)
    return draws.scatter(radius * np.cos(angle), radius * np.sin(angle), classes, noise)


def houses(draws: Draws, noise: float) -> tuple[Column, ...]:
    """Area is in square metres and price in thousands. A noise of 1 is 100 on the price."""
    area = np.round(45 + 205 * draws.along())
    bedrooms = np.clip(np.round(0.8 + area / 65 + 0.9 * draws.normal[0]), 1, 6)
    price = np.round(60 + 1.8 * area + 25 * bedrooms + 100 * noise * draws.normal[1], 1)
    return Column("area", area), Column("bedrooms", bedrooms), Column("price", price)


def exam(draws: Draws, noise: float) -> tuple[Column, ...]:
    """A student passes if the hours of study, plus noise, are more than four."""
    hours = np.round(0.5 + 7 * draws.along(), 1)
    passed = hours + noise * draws.normal[1] > 4
    return Column("hours", hours), Column("pass", passed.astype(float), spare=(0.0, 1.0))


def band(draws: Draws, noise: float) -> tuple[Column, ...]:
    """No threshold on x separates the classes, and one on x² does."""
    classes = draws.index % 2
    place = 2 * draws.along(2) - 1
    x = np.where(classes, 0.8 * place, np.copysign(1.3, place) + place) + noise * draws.normal[0]
    return Column("x", x), Column("class", classes.astype(float), ("A", "B"))


def patients(draws: Draws, noise: float) -> tuple[Column, ...]:
    """One in twenty is ill. The ill are warmer and have a faster pulse, but the classes overlap."""
    ill = draws.index % 20 == 1
    temperature = np.round(36.8 + 0.42 * ill + 0.4 * noise * draws.normal[0], 2)
    pulse = np.round(72 + 9.5 * ill + 9 * noise * draws.normal[1], 1)
    diagnosis = Column("diagnosis", ill.astype(float), ("healthy", "ill"))
    return Column("temperature", temperature), Column("pulse", pulse), diagnosis
