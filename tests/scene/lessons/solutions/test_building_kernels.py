from tests.scene.lessons.student import choose, gram_of, worked


def fails(scene):
    return bool(gram_of(scene).eigenvalues.min() < 0)


def passing_combination(scene):
    return [fails(choose(kernel=f"gaussian(0.5) {sign} linear")(scene)) for sign in "+-"].index(
        False
    )


SOLUTIONS = {4: [choose(kernel="gaussian(0.5)+linear")]}
ANSWERS = {2: fails, 3: passing_combination}


def test_the_gaussian_passes_and_a_difference_fails():
    scene = worked("building-kernels", 1)
    assert not fails(scene)
    assert fails(choose(kernel="gaussian(0.5) - linear")(scene))
