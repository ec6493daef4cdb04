import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference():
    """The folder of public data sets with known answers."""
    folder = os.environ.get("EXPLORER_REFERENCE_DATA")
    if not folder:
        pytest.skip("EXPLORER_REFERENCE_DATA is not set")
    return Path(folder)
