from tests.scene.lessons.student import choose, facts, worked

SOLUTIONS = {3: [choose(sigma=0.05)], 4: [choose(sigma=10)]}


def test_a_narrow_kernel_gets_every_training_tree_right():
    assert facts(worked("gaussian-kernel", 3))["accuracy"] == 1
