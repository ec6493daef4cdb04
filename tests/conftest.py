import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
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
