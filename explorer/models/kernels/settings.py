"""The settings that every kernel model shares, and the kernel that they name."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, cast

import numpy as np

from explorer.arrays import Matrix
from explorer.data.dataset import Dataset
from explorer.errors import DataError, Remedy, SettingError
from explorer.models.common import SCALING
from explorer.models.selection.sweep import log_range
from explorer.models.settings import Choice, Count, Hint, Number, Setting, Settings
from explorer.notation import number
from explorer.numerics.expressions.language import is_free_name
from explorer.numerics.kernels.base import PAIR_VARIABLES, distances
from explorer.numerics.kernels.kernel import KERNELS, Gaussian, Kernel, Parameter
from explorer.numerics.kernels.typed_kernel import read_kernel
from explorer.numerics.scaling import fit_scaling

MOST_ROWS = 100_000
# How many rows a kernel is tried on before a fit, in every pair.
TRIAL_ROWS = 200
# The range of a length scale that cross-validation tries, as multiples of the median distance
# between points. It runs from a boundary around each point to a nearly straight one.
NARROWEST, WIDEST = 1 / 30, 4

STANDARDISE = Remedy("Standardise the features", {"scaling": "standard"})


# The setting of each kernel parameter, by name. Kernels that share a parameter share its setting.
PARAMETERS: dict[str, Setting[Any]] = {}
_titles: dict[str, str] = {}
KERNEL = Choice(
    "kernel",
    label="kernel",
    default="gaussian",
    bare=True,
    options=_titles,
    typed=lambda text: read_kernel(text, _checked),
    help="How alike two points are. Or type one, such as 0.5*gaussian(0.3) + linear or exp(-dist).",
)


def kernel_settings() -> tuple[Setting[Any], ...]:
    return KERNEL, *PARAMETERS.values()


def add_kernel(
    name: str,
    kind: type[Kernel],
    declare: Callable[[Iterable[Setting[Any]]], None] = lambda _: None,
) -> None:
    """Offer a kernel under a name, with a setting for each parameter. `declare` may refuse them."""
    if name in _titles or not is_free_name(name, PAIR_VARIABLES):
        raise ValueError(f"A kernel cannot be called {name!r}. Use an unused word, in letters.")
    if any(base in KERNELS.values() for base in kind.__mro__[1:]):
        raise ValueError(f"{kind.__name__} would inherit another kernel's values. Subclass Kernel.")
    kind.parsed_formula()  # refuses a formula with a mistake in it
    parameters = kind.parameters()
    for key, parameter in parameters.items():
        if any(other.parameters().get(key, parameter) != parameter for other in KERNELS.values()):
            raise ValueError(f"Two kernel parameters are called {key!r}. Rename one, or share it.")
    new = {key: _setting(key, each) for key, each in parameters.items() if key not in PARAMETERS}
    declare(new.values())
    PARAMETERS.update(new)
    KERNELS[name], _titles[name] = kind, kind.title


def _setting(name: str, parameter: Parameter) -> Setting[Any]:
    shared = "default", "label", "help", "symbol", "span", "bounds", "log"
    options = {key: getattr(parameter, key) for key in shared}
    if parameter.length_scale:
        options |= {"by_data": partial(_usual_length, name), "candidates": partial(_lengths, name)}
    if parameter.candidates:
        options["candidates"] = lambda *_: parameter.candidates
    return (Count if parameter.whole else Number)(
        name,
        auto="candidates" in options,
        when=lambda settings: name in _parameters(settings),
        **options,
    )


def _parameters(settings: Settings) -> dict[str, Parameter]:
    """Those of the chosen kernel. A typed kernel has none."""
    return KERNELS[settings[KERNEL]].parameters() if settings[KERNEL] in KERNELS else {}


def _checked(name: str, value: float) -> object:
    return PARAMETERS[name].parse(value)


def _usual_length(name: str, data: Dataset, settings: Settings) -> object:
    """The default, times √(half the summed variance) if there are more than two features.

    Distances grow with the number of features, so a fixed length would isolate every point.
    """
    setting = cast(Number, PARAMETERS[name])
    if len(data.features) <= 2 or len(data) < 2:
        return setting.default
    with np.errstate(all="ignore"):
        scaled = fit_scaling(data.X, settings[SCALING], data.encoding.indicators)(data.X)
        length = setting.default * np.sqrt(scaled.var(axis=0, ddof=1).sum() / 2)
    return float(np.clip(length, *setting.limits)) if length > 0 else setting.default


def _lengths(name: str, data: Dataset, settings: Settings) -> list[float]:
    """The values of a length scale for cross-validation to try, widest first."""
    scaling = fit_scaling(data.X, settings[SCALING], data.encoding.indicators)
    some = scaling(data.X[:: 1 + len(data) // TRIAL_ROWS])
    apart = distances(some, some)
    typical = float(np.median(apart[apart > 0])) if apart.any() else 1.0
    setting = cast(Number, PARAMETERS[name])
    return log_range(setting, NARROWEST * typical, WIDEST * typical, per_decade=4)[::-1]


for _name, _kind in KERNELS.items():
    add_kernel(_name, _kind)
SIGMA, POWER = PARAMETERS["sigma"], PARAMETERS["power"]


def kernel_of(settings: Settings) -> Kernel:
    if settings[KERNEL] not in KERNELS:
        return read_kernel(settings[KERNEL], _checked)
    values = {name: settings[PARAMETERS[name]] for name in _parameters(settings)}
    return KERNELS[settings[KERNEL]](**values)


def kernel_formula(settings: Settings) -> str:
    """The LaTeX holds no parameter's value, so a parameter may still be `auto`."""
    return f"K(x, z) = {kernel_of(settings).latex()}"


def kernel_hints(settings: Settings) -> dict[str, Hint]:
    """The values in force, with γ beside σ: other libraries write exp(−γ‖x − z‖²)."""
    kernel = kernel_of(settings)
    note = f"γ = {number(0.5 / kernel.sigma**2, 3)}" if isinstance(kernel, Gaussian) else ""
    return {
        name: Hint(note, technical=True, value=value)
        for name, value in kernel.values().items()
        if PARAMETERS[name].auto
    }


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
