from tests.scene.lessons.student import choose, facts, walk

SOLUTIONS = {
    2: [choose(threshold=0.07)],
    5: [choose(threshold=0.001)],
    6: [choose(class_weight="balanced")],
}
ANSWERS = {
    3: lambda scene: 100 * facts(scene)["precision"],
    4: lambda scene: int(facts(choose(threshold=0.01)(scene))["recall"] <= facts(scene)["recall"]),
}


def test_the_stated_counts_are_the_fits():
    usual, _, lowered, _, lowest, weighted = (facts(after) for _, after in walk("rare-classes"))
    assert round(usual["accuracy"], 2) == 0.95
    assert lowered["confusion"] == [[313, 67], [5, 15]]
    assert lowest["confusion"][0][1] > 380 / 2
    assert weighted["confusion"][1] == [5, 15] and round(weighted["accuracy"], 2) == 0.72
