"""Solves an SVM, for classes or for numbers: chooses the solver, and warm-starts it if it can."""

from collections.abc import Generator, Iterator
from dataclasses import replace
from functools import partial
from itertools import count

import numpy as np

from explorer.arrays import Matrix
from explorer.errors import Remedy, SettingError
from explorer.models.common import ITERATIONS, SCALING
from explorer.models.fit import Fit, Progress, pausing, record
from explorer.models.kernels.settings import STANDARDISE, not_finite, trial_gram
from explorer.models.model import Problem
from explorer.models.settings import Choice, Effect
from explorer.models.svm.fit import DualFit, MachineSteps
from explorer.models.svm.merging import merge, unmerged
from explorer.models.svm.setup import PRICE, SMO_IS_QUICKER, Setup, set_up
from explorer.models.svm.warm_start import same_kernel_values, warm_starts
from explorer.notation import counted
from explorer.numerics.kernels.gram import most_components
from explorer.numerics.kernels.low_rank import pivoted_cholesky
from explorer.numerics.run import Approximate, Outcome, Run, Status, Trace, together
from explorer.numerics.svm.dual import Dual, DualStep
from explorer.numerics.svm.hard_margin import hard_margin
from explorer.numerics.svm.interior_point import interior_point
from explorer.numerics.svm.schedule import QUICK, ROUGH
from explorer.numerics.svm.smo import is_only_optimum, smo
from explorer.numerics.svm.working_set import WORKING

SOLVER = Choice(
    "solver",
    label="solver",
    default="auto",
    options={"auto": "Automatic", "smo": "SMO", "interior-point": "Interior point"},
    more=True,
    effect=Effect.REPLAY,
    affects_optimum=False,
    help="SMO suits any kernel. The interior point is quicker where the Gram matrix has low rank.",
)
USE_SMO = Remedy("Use SMO", {SOLVER.name: "smo"})

# A step holds two numbers for each point in each binary classifier, and a trace holds about ten
# steps for each unit of density.
TRACE_VALUES = 1_000_000
MOST_DENSITY = 300
# Up to this many constraints, the exact answer is quick enough for a drag.
MOST_EXACT_IN_MOTION = 1000

ALLOW_SLACK = Remedy("Use C = 1", {PRICE.name: 1.0})
INSEPARABLE = (
    "No boundary with this kernel separates the classes by a measurable margin, so C = inf has no "
    "solution. Use a finite C, or a more flexible kernel."
)
NO_TUBE = (
    "No curve with this kernel stays within ε of every point, so C = inf has no solution. Use a "
    "finite C, a larger ε or a more flexible kernel."
)
NOT_MERCER = (
    "This kernel fails Mercer's condition here: its Gram matrix has a negative eigenvalue, so it "
    "is no dot product in any feature space. The solver may have stopped short of the best "
    "weights."
)


def solve(kind: type[DualFit], problem: Problem) -> Iterator[Fit | Progress]:
    setup = set_up(problem.data, problem.settings)
    in_motion = problem.dragging and problem.hurried and problem.settings[SOLVER] == "auto"
    if in_motion and setup.schedule is QUICK and len(setup.weights) > MOST_EXACT_IN_MOTION:
        return _approximated(kind, problem, replace(setup, schedule=ROUGH))
    return _solved(kind, problem, setup)


def _approximated(kind: type[DualFit], problem: Problem, setup: Setup) -> Iterator[Fit | Progress]:
    """Solve to a loose tolerance, and merge nearby points unless a warm start will be quick."""
    data, previous = problem.data, problem.previous
    only_points_moved = (
        isinstance(previous, DualFit)
        and previous.settings == problem.settings.updated({SOLVER.name: "smo"})
        and same_kernel_values(previous, setup)
    )
    if merged := None if only_points_moved else merge(data, setup):
        previous = previous.merged if isinstance(previous, DualFit) else None
        problem = replace(problem, data=merged.data, previous=previous)
    for news in _solved(kind, problem, merged.setup if merged else setup):
        if isinstance(news, DualFit):
            news = replace(news, outcome=Approximate(**vars(news.outcome)))
            news = unmerged(news, merged.cells, data, setup) if merged else news
        yield news


def _solved(kind: type[DualFit], problem: Problem, setup: Setup) -> Iterator[Fit | Progress]:
    data, settings = problem.data, problem.settings
    G = yield from _low_rank_factor(setup, settings[SOLVER])
    limit = settings[ITERATIONS]
    shown = problem.watched and not problem.hurried and setup.independent_machines
    pairwise = shown or limit is not None
    run, continued = _from_zero(setup, G, pairwise, limit), False
    if limit is None and setup.kernel.mercer and settings[SOLVER] != "interior-point":
        starts = yield from warm_starts(problem.previous, data, setup)
        # The interior point takes the same time after any change, so only a small change is worth a
        # warm start.
        if starts and (G is None or all(dual.violators(step) <= WORKING for dual, step in starts)):
            run, continued = _warm_started(setup, starts, pairwise, otherwise=run), True
    in_force = settings.updated({SOLVER.name: "smo" if G is None else "interior-point"})

    def make(trace: Trace[MachineSteps], outcome: Outcome) -> DualFit:
        if outcome.status is Status.STOPPED and not outcome.remedy:  # the solver itself gave up
            outcome = _with_advice(outcome, setup.C, scaled=settings[SCALING] != "none")
        if outcome.status is not Status.RUNNING and _fails_mercer(setup):
            message = f"{outcome.message} {NOT_MERCER}".strip()
            outcome = replace(outcome, message=message, notable=True)
        numbers, steps = tuple(trace.numbers), tuple(trace.steps)
        return kind(data, in_force, outcome, numbers, setup, steps, continued=continued)

    density = min(MOST_DENSITY, TRACE_VALUES // setup.Y.size) if problem.watched else 0
    try:
        yield from record(run, density, make)
    except FloatingPointError:
        raise not_finite(setup.kernel) from None


def _with_advice(outcome: Outcome, C: float, scaled: bool) -> Outcome:
    less = min(C, PRICE.limits[1]) / 100
    lower = Remedy(f"Use C = {less:g}", {PRICE.name: less}) if C > 1 else None
    message = f"{outcome.message} Scale the features, or lower C or the power."
    return replace(outcome, message=message, remedy=lower if scaled else STANDARDISE)


def _low_rank_factor(setup: Setup, solver: str) -> Generator[Progress, None, Matrix | None]:
    """G with K = GGᵀ if the interior point is to be used, and otherwise None."""
    m = len(setup.X)
    wanted = solver == "interior-point" or (solver == "auto" and m > SMO_IS_QUICKER)
    if wanted and setup.factored:
        return setup.factored.G
    if solver != "interior-point":
        return None
    if _fails_mercer(setup):
        raise SettingError(
            "The interior-point solver needs a kernel that meets Mercer's condition, and this one "
            "fails it on these points. Use the smo solver.",
            USE_SMO,
        )
    factoring = pivoted_cholesky(setup.kernel, setup.X, most_components(m))
    G = yield from pausing(factoring, partial(Progress, "Factoring the Gram matrix"))
    if G is not None:
        return G
    raise SettingError(
        f"The interior-point solver needs a Gram matrix of rank {most_components(m)} or less, and "
        "this one's is higher. Use the smo solver, or a smoother kernel.",
        USE_SMO,
    )


def _fails_mercer(setup: Setup) -> bool:
    if setup.kernel.mercer:
        return False
    K = trial_gram(setup.kernel, setup.X)
    try:
        np.linalg.cholesky(K + (1e-10 * np.linalg.norm(K) or 1) * np.eye(len(K)))
    except np.linalg.LinAlgError:
        return True
    return False


def run_dual(
    setup: Setup,
    dual: Dual,
    start: DualStep | None = None,
    G: Matrix | None = None,
    pairwise: bool = False,
) -> Run[DualStep]:
    """One machine's run: the interior point if K = GGᵀ is given, and otherwise SMO from `start`."""
    run = smo(dual, start, pairwise) if G is None else interior_point(dual, setup.by_constraint(G))
    if not setup.hard:
        return run
    why = INSEPARABLE if setup.copies == 1 else NO_TUBE
    return hard_margin(run, dual, Outcome(Status.STOPPED, why, ALLOW_SLACK, notable=True))


def _from_zero(
    setup: Setup, G: Matrix | None, pairwise: bool, limit: int | None
) -> Run[MachineSteps]:
    runs = [run_dual(setup, dual, G=G, pairwise=pairwise) for dual in setup.duals()]
    return (yield from together([_limited(run, limit) for run in runs]))


def _warm_started(
    setup: Setup, starts: list[tuple[Dual, DualStep]], pairwise: bool, otherwise: Run[MachineSteps]
) -> Run[MachineSteps]:
    """Run from a warm start. If it ends at one of several optima, run `otherwise` as well."""
    run = together([run_dual(setup, dual, step, pairwise=pairwise) for dual, step in starts])
    try:
        while True:
            yield (steps := next(run))
    except StopIteration as end:
        only = (is_only_optimum(dual, step) for (dual, _), step in zip(starts, steps, strict=True))
        if end.value.status is Status.CONVERGED and (setup.schedule is ROUGH or all(only)):
            return end.value
        if end.value.remedy is ALLOW_SLACK and len(starts) == 1:  # any run would end at α = 0
            return end.value
    starts.clear()  # frees their cached kernel values
    return (yield from otherwise)


def _limited(run: Run[DualStep], limit: int | None) -> Run[DualStep]:
    for taken in count():
        try:
            step = next(run)
        except StopIteration as end:
            return end.value
        if limit is not None and taken > limit:
            break
        yield step
    return Outcome(
        Status.STOPPED,
        f"Stopped after {counted(taken - 1, 'step')}, short of the optimum. Allow more steps.",
        Remedy("Run to the end", {ITERATIONS.name: None}),
    )
