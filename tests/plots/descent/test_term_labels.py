from explorer.plots.descent import theta
from explorer.plots.plot import Frame, Viewport
from tests.scene.lessons.student import fitted, worked


def test_the_bars_have_their_columns_names():
    scene = worked("lasso", 3)
    figure = theta.draw(Frame(scene, fitted(scene), viewport=Viewport(width=900)))
    assert [name for _, name in figure.x.ticks] == ["θ₀", *scene.table.names[:-1]]
