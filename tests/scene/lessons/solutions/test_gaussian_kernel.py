from tests.scene.lessons.student import choose, facts, gram_of, worked


def peaks_elsewhere(scene):
    """Whether some tree is more like another than like itself."""
    K = gram_of(scene).K
    return int((K.max(axis=1) > K.diagonal()).any())


def wraps_single_trees(scene):
    narrow = facts(choose(sigma=0.02)(scene))
    return int(narrow["accuracy"] == 1 and narrow["support_vectors"] > 0.9 * narrow["rows"])


def deepens_at_the_tree(scene):
    narrow, wide = (gram_of(choose(sigma=sigma)(scene)).K for sigma in (0.4, 0.9))
    assert wide.sum() > narrow.sum()
    return int((wide.diagonal() > narrow.diagonal() + 1e-9).any())


SOLUTIONS = {4: [choose(sigma=0.05)], 5: [choose(sigma=10)]}
ANSWERS = {1: peaks_elsewhere, 2: deepens_at_the_tree, 3: wraps_single_trees}


def test_a_narrow_kernel_gets_every_training_tree_right():
    assert facts(worked("gaussian-kernel", 4))["accuracy"] == 1
