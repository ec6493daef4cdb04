from dataclasses import replace

import pytest

from explorer.models.catalogue import MODELS, register_model
from explorer.plots.catalogue import SETTINGS
from tests.extensions.nearest_centroid import MODEL, NORM


@pytest.mark.parametrize("name", ["sigma", "slack", "norm"], ids=["model's", "plot's", "its own"])
def test_two_settings_of_one_name_are_an_error_and_nothing_is_registered(name):
    before = dict(MODELS), dict(SETTINGS)
    with pytest.raises(ValueError, match=f"Two settings are called '{name}'"):
        register_model(replace(MODEL, own_settings=(NORM, replace(NORM, name=name))))
    assert before == (MODELS, SETTINGS)


def test_two_models_of_one_name_are_an_error():
    with pytest.raises(ValueError, match="Two models are called 'svm'"):
        register_model(replace(MODEL, name="svm"))
