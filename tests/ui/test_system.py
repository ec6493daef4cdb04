import sys

import pytest

from explorer.errors import ExplorerError
from explorer.ui import system

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere Qt brings all it needs")


@pytest.fixture(autouse=True)
def bare_desktop(monkeypatch):
    for name in "QT_QPA_PLATFORM", "WAYLAND_DISPLAY", "DISPLAY":
        monkeypatch.delenv(name, raising=False)


def test_no_display_is_said_plainly():
    with pytest.raises(ExplorerError, match=r"no display.*ml-explorer export"):
        system.check_desktop()


def test_a_display_that_cannot_be_opened_is_named(monkeypatch):
    monkeypatch.setenv("DISPLAY", "nonsense")
    with pytest.raises(ExplorerError, match="nonsense cannot be opened"):
        system.check_desktop()


def test_only_the_missing_packages_are_named_and_only_where_needed(monkeypatch):
    monkeypatch.setitem(system.FOR_X11, "libabsent.so.0", "libabsent0")
    monkeypatch.setenv("DISPLAY", "nonsense")
    with pytest.raises(ExplorerError, match=r"apt-get install libabsent0$"):
        system.check_desktop()
    system.check_drawing()
    monkeypatch.setenv("QT_QPA_PLATFORM", "offscreen")
    system.check_desktop()
    monkeypatch.setitem(system.FOR_DRAWING, "libgone.so.1", "libgone1")
    with pytest.raises(ExplorerError, match=r"install libgone1$"):
        system.check_drawing()
