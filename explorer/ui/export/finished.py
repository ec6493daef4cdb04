"""Tells whether an export can use the fit that the window shows."""

from explorer.models.fit import Fit
from explorer.numerics.run import Approximate, Status
from explorer.ui.engine.fit_schedule import Cancelled


def surely_finished(fit: Fit) -> bool:
    """Whether fitting the scene again would give the same answer."""
    if fit.outcome.status is Status.STOPPED:
        # Where a warm start stops short of the optimum depends on the edits before it.
        return not (isinstance(fit.outcome, Cancelled) or fit.continued)
    return fit.outcome.status is not Status.RUNNING and not isinstance(fit.outcome, Approximate)
