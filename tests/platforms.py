"""Marks for the tests that cannot run on every system."""

import sys

import pytest

needs_symlinks = pytest.mark.skipif(
    sys.platform == "win32", reason="Windows lets only privileged users make symbolic links"
)


def linux_only(reason):
    return pytest.mark.skipif(sys.platform != "linux", reason=reason)
