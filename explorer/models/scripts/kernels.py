"""The part of a script that computes a kernel."""

from explorer.numerics.expressions.language import Expression
from explorer.numerics.kernels.kernel import KERNELS, Kernel, Linear
from explorer.numerics.kernels.typed_kernel import LANGUAGE, Typed

KERNEL_FORMULAS = {
    "gaussian": "exp(-dist^2 / (2 * ({})^2))",
    "linear": "dot",
    "polynomial": "(1 + dot)^({})",
    "sigmoid": "tanh(({}) * dot + ({}))",
}


def scaling_parts(kernel: Kernel) -> list[str]:
    return ["centred", "scaled"] if isinstance(kernel, Linear) else ["scaled"]


def kernel_name(kernel: Kernel) -> str:
    return next((name for name, kind in KERNELS.items() if type(kernel) is kind), "")


def written_out(kernel: Kernel) -> Expression:
    """In terms of dot, dist and the features alone."""

    def expand(node: Expression, args: list[Expression]) -> Expression:
        if formula := KERNEL_FORMULAS.get(str(node.head)):
            return LANGUAGE.parse(formula.format(*(arg.head for arg in args)))
        return Expression(node.head, tuple(args))

    if isinstance(kernel, Typed):
        return kernel.tree.fold(expand)
    values = [Expression(float(getattr(kernel, name))) for name in kernel.parameters()]
    return expand(Expression(kernel_name(kernel)), values)
