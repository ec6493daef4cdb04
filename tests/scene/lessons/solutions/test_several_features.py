from tests.scene.lessons.student import choose, facts, worked

SOLUTIONS = {2: [choose(x=["area", "distance"])]}
ANSWERS = {3: lambda scene: -2 * facts(scene)["theta"][2], 5: lambda _: 10**3}


def test_age_does_not_meet_the_goal():
    assert facts(choose(x=["area", "age"])(worked("several-features", 1)))["r2"] < 0.8


def test_the_text_states_the_fitted_plane():
    scene = worked("several-features", 3)
    base, area, distance = facts(scene)["theta"]
    assert rf"{base:.0f} + {area:.1f}\,x_1 - {-distance:.0f}\,x_2" in scene.step.text
