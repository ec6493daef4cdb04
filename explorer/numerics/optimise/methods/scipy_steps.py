"""scipy's minimisers as generators.

scipy reports its iterates to a callback and keeps control. So it runs on a thread of its own, which
waits in the callback until the next iterate is wanted. Closing the generator ends it.
"""

from collections.abc import Generator
from concurrent.futures import Future
from queue import SimpleQueue
from threading import Thread
from typing import TypeAlias

import numpy as np

from explorer.arrays import Vector
from explorer.numerics.optimise.costs import Cost

Iterate: TypeAlias = tuple[Vector, float, Vector]  # θ, J and ∇J

# scipy's own tests for stopping are switched off, since the caller has better ones.
_ENDLESS = {"gtol": 0.0, "maxiter": 2**31 - 1}
_OPTIONS = {"L-BFGS-B": {**_ENDLESS, "ftol": 0.0, "maxfun": 2**31 - 1}}


def scipy_iterates(method: str, cost: Cost, start: Vector) -> Generator[Iterate, None, None]:
    """The start, and then each iterate."""
    from scipy.optimize import minimize

    iterates: SimpleQueue[Iterate | None] = SimpleQueue()
    wanted: SimpleQueue[bool] = SimpleQueue()
    ended: Future[object] = Future()
    latest: Iterate = (start, *cost(start))

    def evaluate(theta: Vector) -> tuple[float, Vector]:
        nonlocal latest
        if not np.array_equal(theta, latest[0]):
            latest = (theta.copy(), *cost(theta))
        # Outside the cost's domain, the line search must turn back.
        return (np.inf if np.isnan(latest[1]) else latest[1]), latest[2].copy()

    def report(theta: Vector) -> None:
        evaluate(theta)
        iterates.put(latest)
        if not wanted.get():
            raise StopIteration

    def work() -> None:
        options = _OPTIONS.get(method, _ENDLESS)
        try:
            with np.errstate(all="ignore"):
                ended.set_result(
                    minimize(evaluate, start, (), method, True, callback=report, options=options)
                )
        except BaseException as error:
            ended.set_exception(error)
        iterates.put(None)

    yield latest
    Thread(target=work, daemon=True).start()
    try:
        while iterate := iterates.get():
            yield iterate
            wanted.put(True)
        ended.result()
    finally:
        wanted.put(False)
