"""Chooses the rows to hold out as test points: a seeded random share of each class."""

import numpy as np

from explorer.arrays import Mask, Vector


def hold_out(classes: Vector, share: float, seed: int) -> Mask:
    """A random share of the rows, stratified by `classes`. Every class keeps a training row."""
    m = len(classes)
    held = np.zeros(m, bool)
    if share and m:
        _, groups, sizes = np.unique(classes, return_inverse=True, return_counts=True)
        order = np.lexsort((np.random.default_rng([seed, 1]).random(m), groups))
        ranks = np.arange(m) - np.repeat(sizes.cumsum() - sizes, sizes)
        held[order] = ranks < np.repeat(_quotas(sizes, share), sizes)
    return held


def _quotas(sizes: Vector, share: float) -> Vector:
    """How many rows of each class to hold out. The largest remainders are rounded up."""
    quotas = np.floor(share * sizes).astype(int)
    missing = max(round(share * sizes.sum()), 1) - quotas.sum()
    order = np.argsort(quotas - share * sizes, kind="stable")
    with_room = order[(quotas < sizes - 1)[order]]
    quotas[with_room[:missing]] += 1
    return quotas


def extended(held: Mask, classes: Vector, share: float) -> Mask:
    """`held`, extended to cover the rows that have been added to the end of `classes`.

    A new row is held out if that brings its class nearer to the share.
    """
    old = len(held)
    held = np.pad(held, (0, len(classes) - old))
    for value in np.unique(classes[old:]):
        members = classes == value
        size, tests = int(members[:old].sum()), int(held[members].sum())
        for row in old + np.flatnonzero(members[old:]):
            size += 1
            held[row] = tests < min(round(share * size), size - 1)
            tests += held[row]
    return held
