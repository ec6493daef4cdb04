"""Gets the finished fit for an export, even if the window shows a running or cancelled one."""

from collections.abc import Generator
from dataclasses import replace

from explorer.errors import ExplorerError
from explorer.models.fit import Fit, Progress
from explorer.models.fitting import make_problem, solve
from explorer.numerics.run import Status
from explorer.plots.plot import NoResult
from explorer.render.export.offscreen import Snapshot
from explorer.scene.scene import Scene
from explorer.ui.engine.fit_schedule import Cancelled


def surely_finished(fit: Fit) -> bool:
    """Whether fitting the scene again would give the same answer."""
    if fit.outcome.status is Status.STOPPED:
        # Where a warm start stops short of the optimum depends on the edits before it.
        return not (isinstance(fit.outcome, Cancelled) or fit.continued)
    return fit.outcome.status is not Status.RUNNING


def fitted(scene: Scene, watched: bool) -> Generator[Progress, None, Fit]:
    for update in solve(replace(make_problem(scene.table, scene.fit_settings), watched=watched)):
        yield update if isinstance(update, Progress) else Progress("Fitting")
    assert isinstance(update, Fit)
    return update


def to_be_fitted(snapshot: Snapshot) -> Snapshot:
    """The snapshot without its fit, so that `with_fit` makes a new one."""
    return replace(
        snapshot, frame=replace(snapshot.frame, result=NoResult.PENDING, at=-1, study=None)
    )


def with_fit(snapshot: Snapshot) -> Generator[Progress, None, Snapshot]:
    """The snapshot, with its scene fitted if that was still to be done."""
    if snapshot.frame.result is not NoResult.PENDING:
        return snapshot
    result: Fit | ExplorerError
    try:
        result = yield from fitted(snapshot.frame.scene, watched=True)
    except ExplorerError as error:  # the canvas can still show the points
        result = error
    return replace(snapshot, frame=replace(snapshot.frame, result=result))
