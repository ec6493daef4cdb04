import pytest

from explorer.models.settings import Settings
from explorer.scene.sources import open_source, source_file
from tests.driver import Driver


@pytest.fixture
def drive(qtbot, tmp_path):
    """Opens a window on a scene, or on a source with settings, and waits for it to rest."""
    drivers = []

    def open_window(source=None, *, instant=True, rest=True, size=(1280, 720), **settings):
        scene = source if hasattr(source, "table") else open_source(source, Settings(settings))
        path = source_file(source) if isinstance(source, str) else None
        drivers.append(Driver(scene, tmp_path, instant, size, path))
        return drivers[-1].rest() if rest else drivers[-1]

    yield open_window
    for driver in drivers:
        driver.close()
