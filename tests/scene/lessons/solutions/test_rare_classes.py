from tests.scene.lessons.student import choose, facts, worked

SOLUTIONS = {3: [choose(class_weight="balanced")]}
ANSWERS = {
    3: lambda scene: 100 * facts(scene)["recall"],
    4: lambda scene: 100 * facts(scene)["precision"],
}


def test_the_stated_counts_are_the_fits():
    usual, weighted = (facts(worked("rare-classes", step)) for step in (1, 4))
    assert usual["confusion"] == [[379, 1], [20, 0]] and round(usual["accuracy"], 2) == 0.95
    assert weighted["confusion"] == [[272, 108], [5, 15]] and round(weighted["accuracy"], 2) == 0.72
