import numpy as np
from sklearn.metrics import adjusted_rand_score

from tests.scene.lessons.student import choose, fitted, worked


def predicted(scene, *x):
    return fitted(scene).predict(np.array([x], float))[0]


SOLUTIONS = {4: [choose(clusters=3)]}
ANSWERS = {
    1: lambda scene: [3, 4, 5].index(round(predicted(scene, 220))),
    2: lambda scene: predicted(scene, 200),
    3: lambda scene: predicted(scene, 55, 192),
}


def test_the_clusters_are_nearly_the_species():
    species, clusters = (fitted(worked("kinds-of-learning", step)) for step in (3, 4))
    assert adjusted_rand_score(species.data.y, clusters.predict(clusters.data.X)) > 0.8
