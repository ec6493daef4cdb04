import numpy as np

from tests.scene.lessons.student import choose, fitted, gram_of, worked

CAKE, LOST_GAME = 12, 43


def shared_words(scene):
    data = fitted(scene).data
    return np.array(data.features)[data.X[list(scene.view.picked)].all(axis=0)].tolist()


def mean_similarities(scene):
    """Between different messages: within sport, between the topics, and within food."""
    K, others = gram_of(scene).K, ~np.eye(30, dtype=bool)
    return np.array([K[30:, 30:][others].mean(), K[:30, 30:].mean(), K[:30, :30][others].mean()])


def topic_of_the_sentence(scene):
    fit = fitted(scene)
    x = fit.data.encoding.encode_typed(["A hot match with fresh legs"], fit.data.X.mean(axis=0))
    return ["food", "sport"].index(fit.describe(x, -1).split(",")[0])


SOLUTIONS = {5: [choose(holdout=0.2)]}
ANSWERS = {
    1: lambda scene: len(shared_words(scene)),
    2: lambda scene: np.dot(*fitted(scene).data.X[[CAKE, LOST_GAME]]),
    3: lambda scene: int(shared_words(scene) == ["the"]),
    4: lambda scene: mean_similarities(scene)[:2].argmax(),
    6: topic_of_the_sentence,
}


def test_the_svm_first_learns_from_twelve_messages():
    assert len(fitted(choose(holdout=0.8)(worked("text-similarity", 5))).data) == 12


def test_the_misleading_words_appear_only_in_messages_about_food():
    data = fitted(worked("text-similarity", 6)).data
    for word in "hot", "fresh":
        assert set(data.y[data.X[:, data.features.index(word)] > 0]) == {0}
    assert "legs" not in data.features


def test_the_mean_similarities_are_as_stated():
    assert mean_similarities(worked("text-similarity", 4)).round(2).tolist() == [0.13, 0.06, 0.09]
