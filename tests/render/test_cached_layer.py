import numpy as np
import pytest

from explorer.render import axes, camera
from explorer.render.theme import DARK


def pixels(card):
    image = card.grab().toImage()
    return np.array(image.constBits()).astype(int)


@pytest.mark.parametrize("projector", [False, True])
@pytest.mark.parametrize("plot", ["surface", "surface3d", "canvas"])
def test_what_stays_the_same_is_copied_and_looks_the_same(drive, monkeypatch, plot, projector):
    app = drive("exam", model="logistic")
    card, painted = app.window.cards[0], []
    card.show_plot(plot)
    if projector:
        app.window.appearance.toggle_projector()
    for module in axes, camera:

        def counting(*given, paint=module.paint_mark, **named):
            painted.append(given[1])
            paint(*given, **named)

        monkeypatch.setattr(module, "paint_mark", counting)
    app.rest()
    lowest = min(card.figure.marks, key=lambda mark: mark.layer)
    for change in {"theme": DARK}, {"turn": (10.0, 40.0), "magnification": 1.1}:
        pixels(card)
        vars(card).update(change)
        card.arrange()
        painted.clear()
        direct, _, copied, _ = (pixels(card) for _ in range(4))
        assert painted.count(lowest) == 2
        assert np.mean(abs(direct - copied) > 4) < 1e-4


def test_a_path_moves_over_a_copied_surface(drive):
    app = drive("line", optimizer="gd")
    card, playback = app.window.cards[0], app.window.playback
    card.show_plot("surface")
    for index in range(4):
        playback.seek(index)
        app.rest()
    stepped = pixels(card)
    card.axes._painted = []  # as if it had never been painted
    assert np.mean(abs(stepped - pixels(card)) > 4) < 1e-4
    playback.seek(1)
    app.rest()
    assert np.mean(abs(stepped - pixels(card)) > 4) > 1e-4
