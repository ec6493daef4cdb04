"""A kernel defined outside the package. Importing this registers nothing."""

from dataclasses import dataclass

from explorer.numerics.kernels.kernel import Kernel, Parameter


@dataclass(frozen=True)
class RationalQuadratic(Kernel):
    mixture: float = Parameter(
        1.0,
        symbol="a",
        label="scale mixture",
        span=(0.01, 100),
        log=True,
        candidates=(0.03, 0.3, 3, 30),
        help="A small value mixes Gaussians of many widths. A large one leaves a single Gaussian.",
    ).field()

    title = "Rational quadratic kernel"
    formula = "(1 + dist^2 / (2*mixture))^(-mixture)"
    mercer = True
