from tests.scene.lessons.student import choose, facts, gram_of, worked


def fails(scene):
    return bool(gram_of(scene).eigenvalues.min() < 0)


def passing_combination(scene):
    return [fails(choose(kernel=f"gaussian(0.5) {sign} linear")(scene)) for sign in "+-"].index(
        False
    )


def whole_diagonal_is_darkest(scene):
    """It is so for every tree, and not only for the support vectors."""
    K = gram_of(scene).K
    return int((K.diagonal() == K.max(axis=1)).all() and facts(scene)["support_vectors"] < len(K))


SOLUTIONS = {4: [choose(kernel="gaussian(0.5)+linear")], 5: [choose(kernel="gaussian(0.5)-linear")]}
ANSWERS = {1: whole_diagonal_is_darkest, 2: fails, 3: passing_combination}


def test_the_gaussian_the_linear_kernel_and_their_sum_pass_and_their_difference_fails():
    failing = [step for step in (1, 3, 4, 5) if fails(worked("building-kernels", step))]
    assert failing == [5]


def test_the_difference_gets_most_trees_wrong():
    assert facts(worked("building-kernels", 5))["accuracy"] < 0.5
