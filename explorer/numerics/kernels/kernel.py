"""The table of kernels by name, and the classes that the rest of the program imports."""

from explorer.numerics.kernels.base import Kernel
from explorer.numerics.kernels.dot_product import Linear, Polynomial, Sigmoid
from explorer.numerics.kernels.gaussian import Gaussian
from explorer.numerics.kernels.parameter import Parameter

__all__ = ["KERNELS", "Gaussian", "Kernel", "Linear", "Parameter", "Polynomial", "Sigmoid"]

KERNELS: dict[str, type[Kernel]] = {
    "gaussian": Gaussian,
    "linear": Linear,
    "polynomial": Polynomial,
    "sigmoid": Sigmoid,
}
