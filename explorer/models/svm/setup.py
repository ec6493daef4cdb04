"""The SVM's setting C, and the training problem that the settings define."""

import numpy as np

from explorer.data.dataset import Dataset
from explorer.models.classes import one_vs_rest
from explorer.models.common import SCALING
from explorer.models.kernel_settings import check_kernel, check_rows, kernel_of, trial_gram
from explorer.models.selection.sweep import log_range
from explorer.models.settings import AUTO, Number, Settings
from explorer.models.svm.fit import Setup
from explorer.numerics.kernels.kernel import Linear
from explorer.numerics.scaling import Scaling, fit_scaling

# Up to about this many points SMO beats the interior point even where the rank is low.
SMO_IS_QUICKER = 700
# C, for a kernel whose K(x, x) is 1: from a very soft margin to an almost hard one.
SOFTEST, HARDEST = 0.03, 1000


def _prices(data: Dataset, settings: Settings) -> list[float]:
    """A kernel ten times as large needs a tenth of the C. A Gaussian's size is 1 at any σ."""
    # A setting that is still on auto has its default value here.
    decided = {name: value for name, value in settings.given.items() if value != AUTO}
    setup = set_up(data, Settings(decided))
    size = float(np.median(np.abs(trial_gram(setup.kernel, setup.X).diagonal()))) or 1.0
    return log_range(PRICE, SOFTEST / size, HARDEST / size)


PRICE: Number = Number(
    "C",
    symbol="C",
    label="price of a mistake",
    default=1.0,
    span=(0.01, 10_000),
    bounds=(1e-9, 1e12),
    log=True,
    auto=True,
    candidates=_prices,
    help="What each unit of slack costs. A large C bends the boundary to get every point right.",
)


def set_up(data: Dataset, settings: Settings) -> Setup:
    check_rows(len(data))
    kernel = kernel_of(settings)
    frame = scaling = fit_scaling(data.X, settings[SCALING])
    if isinstance(kernel, Linear):
        frame = Scaling(data.X.mean(axis=0), scaling.spread)
    X = frame(data.X)
    check_kernel(kernel, X)
    return Setup(kernel, settings[PRICE], scaling, frame, X, one_vs_rest(data))
