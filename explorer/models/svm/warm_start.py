"""Warm starts: after an edit, the last SVM's α are carried over to the new problem."""

from collections.abc import Generator

import numpy as np

from explorer.arrays import Indices, Matrix, Vector
from explorer.data.dataset import Dataset
from explorer.models.fit import Fit, Progress
from explorer.models.svm.fit import Setup, SvmFit
from explorer.numerics.svm.dual import Dual, DualStep

# Kernel values computed between two chances to cancel.
VALUES_AT_ONCE = 20_000_000


def warm_starts(
    previous: Fit | None, data: Dataset, setup: Setup
) -> Generator[Progress, None, list[tuple[Dual, DualStep]]]:
    """Each binary classifier's dual and a feasible start, or [] if the last fit is unsuitable."""
    if not (
        isinstance(previous, SvmFit)
        and type(previous.setup.kernel) is type(setup.kernel)
        and previous.data.classes == data.classes
        and previous.data.X.shape[1] == data.X.shape[1]
    ):
        return []
    old, new = matching_rows(previous.data.X, data.X)
    if 2 * len(new) < len(data):
        return []
    starts = []
    for last, dual in zip(previous.trace[-1], setup.duals(), strict=True):
        start = yield from _carried_over(last, previous.setup, setup, dual, old, new)
        starts.append((dual, start))
    return starts


def _carried_over(
    last: DualStep, before: Setup, setup: Setup, dual: Dual, old: Indices, new: Indices
) -> Generator[Progress, None, DualStep]:
    m, largest = len(dual.y), np.abs(last.beta).max()
    # Weights at the old C move to the new one, and the others keep in proportion.
    growth = setup.C / before.C if largest >= min(before.C, setup.C) else 1.0
    kept, r = np.zeros(m), np.full(m, last.b)
    kept[new], r[new] = growth * last.beta[old], dual.y[new] - last.sums[old]
    beta = kept.copy()
    beta[new] = np.where(
        np.abs(last.beta[old]) == before.C, np.sign(kept[new]) * setup.C, kept[new]
    )
    beta = dual.balanced(beta, r)

    sums = np.zeros(m)
    if _same_kernel_values(before, setup) and not setup.factored:
        # Kβ needs updating only for the added rows and the removed support vectors.
        added, removed = np.ones(m, bool), last.beta != 0
        added[new] = removed[old] = False
        sums[new] = growth * last.sums[old]
        sums -= setup.kernel.sums(before.X[removed], growth * last.beta[removed], setup.X)
        sums[added] = setup.kernel.sums(setup.X[kept != 0], kept[kept != 0], setup.X[added])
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


def _same_kernel_values(before: Setup, setup: Setup) -> bool:
    return (
        before.kernel == setup.kernel
        and np.array_equal(before.frame.shift, setup.frame.shift)
        and np.array_equal(before.frame.spread, setup.frame.spread)
    )


def matching_rows(before: Matrix, after: Matrix) -> tuple[Indices, Indices]:
    """`old` and `new` with before[old] = after[new], each row used at most once."""
    # Most edits leave the first rows alone, and those need no sorting.
    shared = min(len(before), len(after))
    differences = np.append((before[:shared] != after[:shared]).ravel(), True)
    first = int(differences.argmax()) // before.shape[1]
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
