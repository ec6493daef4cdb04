import numpy as np

from tests.scene.lessons.student import choose, fitted, gram_of, worked

CAKE, LOST_GAME = 12, 43


def shared_words(scene):
    data = fitted(scene).data
    return np.array(data.features)[data.X[list(scene.view.picked)].all(axis=0)].tolist()


def topics_mix(scene):
    gram = gram_of(scene)
    same = np.equal.outer(gram.data.y, gram.data.y)
    return int(gram.K[~same].mean() > gram.K[same & ~np.eye(len(same), dtype=bool)].mean())


SOLUTIONS = {5: [choose(holdout=0.3)]}
ANSWERS = {
    1: lambda scene: len(shared_words(scene)),
    2: lambda scene: np.dot(*fitted(scene).data.X[[CAKE, LOST_GAME]]),
    3: lambda scene: int(shared_words(scene) == ["the"]),
    4: topics_mix,
}


def test_the_svm_first_learns_from_twelve_messages():
    assert len(fitted(choose(holdout=0.8)(worked("text-similarity", 5))).data) == 12
