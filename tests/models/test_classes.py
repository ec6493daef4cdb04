import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from sklearn.utils.class_weight import compute_sample_weight

from explorer.models.classes import balanced_weights


@given(st.lists(st.integers(0, 4), min_size=1, max_size=30))
def test_balanced_weights_equal_scikit_learns(y):
    assert np.allclose(balanced_weights(np.array(y)), compute_sample_weight("balanced", y))
