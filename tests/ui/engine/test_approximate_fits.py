from PySide6.QtTest import QTest

from explorer.models.fitting import fit_table
from explorer.models.summary import summarise
from explorer.numerics.run import Approximate
from tests.driver import LEFT


def test_after_a_drag_kernel_pca_gives_exactly_the_answer_of_a_fresh_fit(drive):
    app = drive("moons", model="kernel-pca", points=500)
    canvas = app.canvas.viewport()
    QTest.mousePress(canvas, LEFT, pos=app.pixel(0, 2.2))
    QTest.mouseMove(canvas, app.pixel(1, 2.2))
    assert isinstance(app.rest().window.solver.fit.outcome, Approximate)
    QTest.mouseRelease(canvas, LEFT, pos=app.pixel(1, 2.2))
    fresh = fit_table(app.scene.table, app.scene.fit_settings, watched=True)
    assert app.result == summarise(fresh)
