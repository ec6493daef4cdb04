"""Warm starts: after an edit, the last SVM's α are carried over to the new problem."""

from collections.abc import Generator

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.models.fit import Fit, Progress
from explorer.models.svm.fit import DualFit
from explorer.models.svm.setup import Setup
from explorer.numerics.svm.dual import Dual, DualStep

# Kernel values computed between two chances to cancel.
VALUES_AT_ONCE = 20_000_000


def warm_starts(
    previous: Fit | None, data: Dataset, setup: Setup
) -> Generator[Progress, None, list[tuple[Dual, DualStep]]]:
    """Each machine's dual and a feasible start, or [] if the last fit is unsuitable."""
    if not (
        isinstance(previous, DualFit)
        and type(previous.setup.kernel) is type(setup.kernel)
        and previous.data.classes == data.classes
        and previous.data.X.shape[1] == data.X.shape[1]
    ):
        return []
    old, new = matching_rows(previous.data.X, data.X)
    if 2 * len(new) < len(data):
        return []
    starts, matched = [], (setup.constraints_of(old), setup.constraints_of(new))
    for last, dual in zip(previous.trace[-1], setup.duals(), strict=True):
        start = yield from _carried_over(last, previous, setup, dual, matched)
        starts.append((dual, start))
    return starts


def _carried_over(
    last: DualStep, previous: DualFit, setup: Setup, dual: Dual, matched: tuple[Indices, Indices]
) -> Generator[Progress, None, DualStep]:
    """`matched` lists the constraints that have stayed, by their old and their new indices."""
    before, (old, new) = previous.setup, matched
    m, alpha = len(dual.y), np.abs(last.beta)
    # Weights at their old bounds move to the new ones, and the others keep in proportion.
    bounded = (alpha >= np.minimum(before.bounds, dual.C.max())).any()
    growth = float(dual.C.max() / before.bounds.max()) if bounded else 1.0
    if bounded and setup.hard:
        return dual.zero()
    kept, r = np.zeros(m), np.full(m, last.b)
    kept[new], r[new] = growth * last.beta[old], dual.target[new] - last.sums[old]
    beta = kept.copy()
    beta[new] = np.where((alpha == before.bounds)[old], np.sign(kept[new]) * dual.C[new], kept[new])
    beta = dual.balanced(beta, r)

    sums = np.zeros(m)
    if same_kernel_values(previous, setup) and not setup.factored:
        # Kβ needs updating only for the added rows and the removed support vectors.
        added, removed = np.ones(m, bool), last.beta != 0
        added[new] = removed[old] = False
        X, old_X = setup.by_constraint(setup.X), before.by_constraint(before.X)
        sums[new] = growth * last.sums[old]
        sums -= setup.kernel.sums(old_X[removed], growth * last.beta[removed], X)
        sums[added] = setup.kernel.sums(X[kept != 0], kept[kept != 0], X[added])
    else:
        kept = np.zeros(m)
    change = beta - kept
    changed = np.flatnonzero(np.abs(change) > 1e-15 * np.abs(beta))
    parts = 1 if setup.factored else 1 + len(changed) * m // VALUES_AT_ONCE
    for part, rows in enumerate(np.array_split(changed, parts)):
        if part:
            yield Progress("Going on from the last answer", part / parts)
        sums += dual.gram.times(rows, change[rows])
    return dual.step(beta, sums)


def same_kernel_values(previous: DualFit, setup: Setup) -> bool:
    """Whether the last fit's Kβ is still exact for the rows that have stayed."""
    before = previous.setup
    return (
        not previous.merged
        and before.kernel == setup.kernel
        and np.array_equal(before.frame.shift, setup.frame.shift)
        and np.array_equal(before.frame.spread, setup.frame.spread)
    )


def matching_rows(before: Matrix, after: Matrix) -> tuple[Indices, Indices]:
    """`old` and `new` with before[old] = after[new], each row used at most once."""
    # Most edits leave the first rows alone, and those need no sorting.
    shared = min(len(before), len(after))
    differences = np.append((before[:shared] != after[:shared]).ravel(), True)
    first = int(differences.argmax()) // before.shape[1]
    if first == shared:  # rows were only added at the end, or removed from it
        return np.arange(first), np.arange(first)
    old, new = _matching_by_sorting(before[first:], after[first:])
    return np.append(np.arange(first), first + old), np.append(np.arange(first), first + new)


def _matching_by_sorting(before: Matrix, after: Matrix) -> tuple[Indices, Indices]:
    keys = _fingerprints(before), _fingerprints(after)
    old, new = np.argsort(keys[0]), np.argsort(keys[1])
    old_keys, new_keys = keys[0][old], keys[1][new]
    repeats = np.arange(len(after)) - np.searchsorted(new_keys, new_keys)
    places = np.searchsorted(old_keys, new_keys) + repeats
    old, new = old[places[places < len(old)]], new[places < len(old)]
    same = (before.take(old, axis=0) == after.take(new, axis=0)).all(axis=1)
    return old[same], new[same]


def _fingerprints(X: Matrix) -> Vector:
    """A hash of each row. It uses integers, so that equal rows always give equal results."""
    bits = np.ascontiguousarray(X, float).view(np.uint64)
    mixers = np.cumprod(np.full(X.shape[1], 0x9E3779B97F4A7C15, np.uint64))
    return (bits ^ (bits >> np.uint64(32))) @ mixers
