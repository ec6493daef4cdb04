"""A kernel that is registered after import works wherever a built-in one does."""

import json
from dataclasses import dataclass
from unittest.mock import patch

import numpy as np
import pytest
from sklearn.datasets import make_circles, make_moons
from sklearn.gaussian_process import kernels as reference
from sklearn.svm import SVC

import explorer
from explorer.cli import main
from explorer.errors import SettingError
from explorer.models import catalogue
from explorer.models.catalogue import register_kernel
from explorer.models.fitting import fit_table
from explorer.models.kernels import settings as kernel_settings
from explorer.models.kernels.settings import kernel_formula, kernel_hints, kernel_of
from explorer.models.settings import Settings, parse_settings
from explorer.numerics.kernels.gaussian import SIGMA
from explorer.numerics.kernels.kernel import KERNELS, Gaussian, Kernel, Parameter
from explorer.numerics.kernels.typed_kernel import read_kernel
from explorer.scene.formats.scripts import PYTHON
from explorer.scene.sources import open_source
from tests.extensions.rational_quadratic import RationalQuadratic

X, y = make_moons(60, noise=0.2, random_state=0)


@dataclass(frozen=True)
class Laplacian(Kernel):
    sigma: float = SIGMA.field()

    title = "Laplacian kernel"
    formula = "exp(-dist / sigma)"


@pytest.fixture(autouse=True)
def registered():
    with (
        patch.dict(KERNELS),
        patch.dict(kernel_settings.KERNEL.options),
        patch.dict(kernel_settings.PARAMETERS),
        patch.dict(catalogue.SETTINGS),
        patch.dict(catalogue.HYPERPARAMETER_TITLES),
        patch.dict(catalogue.MODEL_SETTINGS),
    ):
        register_kernel("rational", RationalQuadratic)
        register_kernel("laplacian", Laplacian)
        yield
    read_kernel.cache_clear()


def fitted(**given):
    scene = open_source("moons", parse_settings({"points": 40, **given}, catalogue.SETTINGS))
    return fit_table(scene.table, scene.fit_settings)


def test_its_parameter_is_a_keyword_and_the_fit_matches_scikit_learn():
    ours = explorer.fit(X, y, kernel="rational", mixture=0.2, C=5, scaling="none")
    rival = SVC(C=5, kernel=reference.RationalQuadratic(alpha=0.2), tol=1e-9).fit(X, y)
    assert ours.decision_function(X) == pytest.approx(rival.decision_function(X), abs=1e-5)


def test_its_parameter_is_a_flag(capsys):
    assert main(["fit", "moons", "--kernel", "rational", "--mixture", "3"]) == 0
    assert json.loads(capsys.readouterr().out)["settings"]["mixture"] == 3


def test_its_parameter_is_a_key_in_a_scene_file(tmp_path, capsys):
    settings = {"kernel": "rational", "mixture": 3}
    path = tmp_path / "scene.mlscene"
    path.write_text(json.dumps({"version": 2, "data": {"builtin": "moons"}, "settings": settings}))
    assert main(["fit", str(path)]) == 0
    assert json.loads(capsys.readouterr().out)["settings"]["mixture"] == 3


def test_it_can_be_part_of_a_typed_kernel():
    kernel = kernel_of(Settings({"kernel": "0.5*rational(2) + linear"}))
    assert kernel(X, X) == pytest.approx(0.5 * reference.RationalQuadratic(alpha=2)(X) + X @ X.T)
    assert kernel.mercer
    with pytest.raises(SettingError, match="mixture must be"):
        kernel_of(Settings({"kernel": "rational(0)"}))


@pytest.mark.parametrize(
    "given",
    [{"kernel": "rational", "mixture": 0.3}, {"kernel": "rational(2) + laplacian(0.5)"}],
    ids=str,
)
def test_its_script_repeats_the_fit(given, capsys):
    fit = fitted(**given)
    exec("".join(PYTHON.script(fit)), {"__name__": "__main__"})
    printed = dict(line.split(": ") for line in capsys.readouterr().out.splitlines())
    assert np.ravel(json.loads(printed["dual"])) == pytest.approx(fit.results()["dual"], rel=1e-5)


def test_cross_validation_respects_its_parameter():
    def error(**kernel):
        return fitted(points=100, noise=0.3, C="auto", **kernel).cv_error

    errors = [error(kernel="rational", mixture=value) for value in (0.01, 30)]
    assert errors == [error(kernel=f"rational({value})") for value in (0.01, 30)]
    assert errors[0] != errors[1]


def test_auto_chooses_the_candidate_that_fits_the_data():
    """With a small C, the flattest candidates cannot bend the boundary round the inner ring."""
    rings = make_circles(60, noise=0.1, factor=0.4, random_state=0)
    result = explorer.fit(*rings, kernel="rational", mixture="auto", C=0.3).summary()
    assert result["settings"]["mixture"] in (3, 30)
    assert result["accuracy"] > 0.9


def test_its_formula_is_typeset_with_its_symbol():
    expected = r"K(x, z) = \left(1 + \frac{\|x - z\|^{2}}{2\,a}\right)^{-a}"
    assert kernel_formula(Settings({"kernel": "rational", "mixture": "auto"})) == expected


def test_mercers_condition_is_not_assumed():
    assert not kernel_of(Settings({"kernel": "laplacian"})).mercer
    assert not kernel_of(Settings({"kernel": "2*laplacian(1)"})).mercer


def test_a_shared_parameter_is_one_setting_without_the_gaussians_note():
    settings = Settings({"kernel": "laplacian", "sigma": 2.0})
    assert kernel_of(settings)(X, X) == pytest.approx(reference.Matern(2, nu=0.5)(X))
    assert kernel_hints(settings)["sigma"].note == ""


def test_kernel_pca_refuses_auto_for_its_parameter():
    with pytest.raises(SettingError, match="mixture cannot be auto"):
        fitted(model="kernel-pca", kernel="rational", mixture="auto")


@dataclass(frozen=True)
class OtherSigma(Kernel):
    sigma: float = Parameter(2.0, label="", help="", span=(1, 3)).field()
    title, formula = "", "sigma*dot"


@dataclass(frozen=True)
class WithAlpha(Kernel):
    alpha: float = Parameter(2.0, label="", help="", span=(1, 3)).field()
    title, formula = "", "alpha*dot"


class Misspelt(Kernel):
    title, formula = "", "exp(-distance)"


class Derived(Gaussian):
    formula = "exp(-dist / sigma)"


@pytest.mark.parametrize(
    ("name", "kind", "said"),
    [
        *((name, Laplacian, "cannot be called") for name in ("linear", "exp", "dot", "a-b", "")),
        ("other", OtherSigma, "Two kernel parameters are called 'sigma'"),
        ("other", WithAlpha, "Two settings are called 'alpha'"),
        ("other", Misspelt, "cannot use 'distance'"),
        ("other", Derived, "Subclass Kernel"),
    ],
)
def test_a_kernel_that_could_not_work_is_refused_and_changes_nothing(name, kind, said):
    before = dict(KERNELS)
    with pytest.raises(ValueError, match=said):
        register_kernel(name, kind)
    assert before == KERNELS
