"""The settings that every kernel model shares, and the kernel that they name."""

from collections.abc import Callable
from typing import Any

import numpy as np

from explorer.arrays import Matrix
from explorer.data.dataset import Dataset
from explorer.errors import DataError, Remedy, SettingError
from explorer.models.common import SCALING
from explorer.models.selection.sweep import log_range
from explorer.models.settings import Choice, Count, Hint, Number, Setting, Settings
from explorer.notation import number
from explorer.numerics.kernels.kernel import KERNELS, Kernel, distances
from explorer.numerics.kernels.typed_kernel import read_kernel
from explorer.numerics.scaling import fit_scaling

MOST_ROWS = 100_000
# How many rows a kernel is tried on before a fit, in every pair.
TRIAL_ROWS = 200
# σ, as shares of the median distance between points: from islands to an all but straight boundary.
NARROWEST, WIDEST = 1 / 30, 4

STANDARDISE = Remedy("Standardise the features", {"scaling": "standard"})


def _has(parameter: str) -> Callable[[Settings], bool]:
    return lambda settings: parameter in _parameters(settings)


def _parameters(settings: Settings) -> tuple[str, ...]:
    return KERNELS[settings[KERNEL]].parameters() if settings[KERNEL] in KERNELS else ()


def _checked(name: str, value: float) -> object:
    return PARAMETERS[name].parse(value)


def _usual_sigma(data: Dataset, settings: Settings) -> float:
    """1 for up to two features. For more, σ² is half the summed variance of the scaled features.

    Distances grow with the number of features, so a fixed σ would leave each point on its own.
    """
    if len(data.features) <= 2 or len(data) < 2:
        return 1.0
    with np.errstate(all="ignore"):
        scaled = fit_scaling(data.X, settings[SCALING])(data.X)
        sigma = np.sqrt(scaled.var(axis=0, ddof=1).sum() / 2)
    return float(np.clip(sigma, *SIGMA.limits)) if sigma > 0 else 1.0


def _widths(data: Dataset, settings: Settings) -> list[float]:
    some = fit_scaling(data.X, settings[SCALING])(data.X[:: 1 + len(data) // TRIAL_ROWS])
    apart = distances(some, some)
    typical = float(np.median(apart[apart > 0])) if apart.any() else 1.0
    return log_range(SIGMA, NARROWEST * typical, WIDEST * typical, per_decade=4)[::-1]


KERNEL = Choice(
    "kernel",
    label="kernel",
    default="gaussian",
    bare=True,
    options={name: kind.title for name, kind in KERNELS.items()},
    typed=lambda text: read_kernel(text, _checked),
    help="How alike two points are. Or type one, such as 0.5*gaussian(0.3) + linear or exp(-dist).",
)
SIGMA: Number = Number(
    "sigma",
    symbol="σ",
    label="reach of a point",
    default=1.0,
    span=(0.01, 100),
    bounds=(1e-12, 1e12),
    log=True,
    auto=True,
    when=_has("sigma"),
    by_data=_usual_sigma,
    candidates=_widths,
    help="How far one point's influence reaches. A small σ gives a wiggly boundary.",
)
POWER = Count(
    "power",
    symbol="p",
    label="power",
    default=2,
    span=(1, 10),
    bounds=(1, 30),
    when=_has("power"),
    help="The polynomial kernel's power: it stands for every product of up to p features.",
)
BETA0 = Number(
    "beta0",
    symbol="β₀",
    label="slope",
    default=1.0,
    span=(0.01, 10),
    bounds=(-1e12, 1e12),
    log=True,
    when=_has("beta0"),
    help="How steeply the sigmoid kernel rises with x·z.",
)
BETA1 = Number(
    "beta1",
    symbol="β₁",
    label="offset",
    default=0.0,
    span=(-5, 5),
    bounds=(-1e12, 1e12),
    when=_has("beta1"),
    help="What the sigmoid kernel adds to β₀ x·z before taking tanh.",
)
PARAMETERS: dict[str, Setting[Any]] = {each.name: each for each in (SIGMA, POWER, BETA0, BETA1)}


def kernel_settings() -> tuple[Setting[Any], ...]:
    return KERNEL, *PARAMETERS.values()


def add_kernel(name: str, kind: type[Kernel]) -> None:
    raise NotImplementedError


def kernel_of(settings: Settings) -> Kernel:
    if settings[KERNEL] not in KERNELS:
        return read_kernel(settings[KERNEL], _checked)
    values = [settings[PARAMETERS[name]] for name in _parameters(settings)]
    return KERNELS[settings[KERNEL]](*values)


def kernel_formula(settings: Settings) -> str:
    """LaTeX. It holds no parameter's value, so σ may still be `auto`."""
    return kernel_of(settings).formula()


def kernel_hints(settings: Settings) -> dict[str, Hint]:
    """γ beside σ, since other libraries write the Gaussian as exp(−γ‖x − z‖²)."""
    if not SIGMA.when(settings):
        return {}
    sigma = settings[SIGMA]
    return {SIGMA.name: Hint(f"γ = {number(0.5 / sigma**2, 3)}", value=sigma)}


def check_rows(m: int) -> None:
    if m > MOST_ROWS:
        raise DataError(
            f"There are {m:,} rows, and the limit for kernel models is {MOST_ROWS:,}. Use fewer "
            "rows, or another model."
        )


def check_kernel(kernel: Kernel, X: Matrix) -> None:
    """Refuse a kernel that is not finite, or not symmetric, on these scaled rows."""
    with np.errstate(all="ignore"):
        if not np.isfinite(kernel.diagonal(X)).all():
            raise not_finite(kernel)
        if kernel.mercer:
            return  # symmetric, and no value is larger than the largest on the diagonal
        K = trial_gram(kernel, X)
    if not np.isfinite(K).all():
        raise not_finite(kernel)
    i, j = divmod(int(np.abs(K - K.T).argmax()), len(K))
    if abs(K[i, j] - K[j, i]) > 1e-9 * np.abs(K).max():
        raise SettingError(
            f"The kernel is not symmetric: for two of these points K(x, z) = {number(K[i, j])} "
            f"but K(z, x) = {number(K[j, i])}. Treat x and z alike, as dot, dist and x1*z1 do."
        )


def trial_gram(kernel: Kernel, X: Matrix) -> Matrix:
    """The Gram matrix of all the rows, or of an even sample of many."""
    some = X[:: 1 + (len(X) - 1) // TRIAL_ROWS]
    return kernel(some, some)


def not_finite(kernel: Kernel) -> SettingError:
    if kernel.mercer:
        return SettingError(
            "The kernel is not finite on these points: its values overflow. Scale the features, "
            "or use a lower power.",
            STANDARDISE,
        )
    return SettingError(
        "The kernel is not finite on these points. Look for a division by 0 (dist is 0 from a "
        "point to itself), a log or root of a negative number, or an overflow."
    )
