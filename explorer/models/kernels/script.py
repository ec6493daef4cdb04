"""The parts of a script that all kernel models share."""

from explorer.numerics.kernels.kernel import Kernel, Linear


def scaling_parts(kernel: Kernel) -> list[str]:
    return ["centred", "scaled"] if isinstance(kernel, Linear) else ["scaled"]
