from explorer.plots.descent import theta
from explorer.plots.plot import Frame, Viewport
from explorer.scene.lessons.course import load_lesson
from tests.scene.lessons.student import fitted


def test_the_bars_have_their_columns_names():
    scene = load_lesson("lasso")
    figure = theta.draw(Frame(scene, fitted(scene), viewport=Viewport(width=900)))
    assert [name for _, name in figure.x.ticks] == ["θ₀", *scene.table.names[:-1]]
