import re
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


def test_a_new_model_kernel_and_optimiser_work_everywhere():
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", HERE / "scenario.py"]
    run = subprocess.run(command, capture_output=True, text=True, cwd=ROOT)
    assert run.returncode == 0, run.stdout


def test_the_manuals_recipe_is_the_model_that_is_tested():
    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    [recipe] = re.findall(r"(?s)\nNORM = .*?(?=\n\n\nregister_model)", page)
    assert recipe in (HERE / "nearest_centroid.py").read_text("utf-8")
