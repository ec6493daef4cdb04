from dataclasses import replace

from explorer.plots.compose import compose
from explorer.plots.figure import Line, Text
from explorer.plots.kernels import trick
from explorer.plots.plot import Viewport
from tests.drawn import frame_of


def shown(picked, **changes):
    frame = frame_of("messages", kernel="linear")
    figure = compose(
        trick.PLOT, replace(frame, scene=frame.scene.with_view(picked=picked), **changes)
    )
    words = [mark.text.split()[0] for mark in figure.marks if isinstance(mark, Text) and mark.bold]
    return figure, words


def test_shared_words_are_joined_and_add_up_to_the_dot_product():
    # "Our team won the match" and "We lost the football match" have five words each.
    figure, words = shown((1, 9))
    assert words[:8] == ["x", "match", "the", "z", "match", "the", "0.2", "0.2"]
    assert sum(isinstance(mark, Line) for mark in figure.marks) == 2
    assert figure.marks[-1].text == "x·z = 0.2 + 0.2 = 0.4"


def test_a_short_page_counts_the_words_that_it_leaves_out():
    figure, _ = shown((10, 24), viewport=Viewport(page=(400, 250)))
    assert "3 more" in [mark.text for mark in figure.marks if isinstance(mark, Text)]
