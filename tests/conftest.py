import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
os.environ["MPLBACKEND"] = "agg"  # or exported scripts would wait at their windows
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the tests already run in parallel

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def collect_on_this_thread(request):
    """Collect garbage only on the GUI thread, since freeing Qt objects on a worker can crash."""
    if "qapp" not in request.fixturenames:
        yield
        return
    gc.disable()
    yield
    gc.collect(1)


@pytest.fixture(scope="session")
def reference():
    """The folder of public data sets with known answers."""
    folder = os.environ.get("EXPLORER_REFERENCE_DATA")
    if not folder:
        pytest.skip("EXPLORER_REFERENCE_DATA is not set")
    return Path(folder)


@pytest.fixture
def drive(qtbot, tmp_path):
    """Opens a window on a scene, or on a source with settings, and waits for it to rest."""
    # Imported here, so that numpy and Qt load after the environment is set.
    from explorer.models.settings import Settings
    from explorer.scene.sources import open_source, source_file
    from tests.driver import Driver

    drivers = []

    def open_window(source=None, *, instant=True, rest=True, size=(1280, 720), **settings):
        scene = source if hasattr(source, "table") else open_source(source, Settings(settings))
        path = source_file(source) if isinstance(source, str) else None
        drivers.append(Driver(scene, tmp_path, instant, size, path))
        return drivers[-1].rest() if rest else drivers[-1]

    yield open_window
    for driver in drivers:
        driver.close()
