"""What a fit says of itself where a table's own names and order could mislead."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score

import explorer
from explorer.notation import percent


@pytest.mark.parametrize(("rare", "common"), [("ill", "well"), ("sick", "healthy")])
def test_the_recall_on_show_is_of_the_rare_class_whatever_its_name(rare, common):
    random = np.random.default_rng(0)
    x = random.normal(size=200)
    y = np.where(x + random.normal(size=200) > 1.6, rare, common)
    result = explorer.fit(x, y, model="logistic")
    recall = percent(recall_score(y, result.predict(x), pos_label=rare))
    assert f"Recall of {rare}" in result._repr_html_() and recall in result._repr_html_()


def test_a_fit_through_the_origin_says_which_category_is_the_origin():
    X = pd.DataFrame({"age": [1.0, 2, 3, 4, 5, 6], "ward": ["b", "a"] * 3})
    y = [3.0, 1, 6, 5, 9, 7]
    result = explorer.fit(X, y, intercept=False)
    assert result.predict(pd.DataFrame({"age": [0.0], "ward": ["a"]})) == pytest.approx([0])
    assert "is 0 where ward = a" in result.summary()["notes"][0]
    assert not explorer.fit(X, y).summary()["notes"]
