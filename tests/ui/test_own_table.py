"""The window with a user's own table: its notes, its folder and the keyboard."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.plots.figure import Ink

ROWS = "1,5,2,1\n2,3,,4\n3,8,1,2.5\n4,1,7,8\n5,9,4,3\n6,2,3,9\n7,7,,1\n8,4,9,7\n"


@pytest.fixture
def app(drive, tmp_path):
    (path := tmp_path / "rig" / "pumps.csv").parent.mkdir()
    path.write_text(f"speed,flow,heat,power\n{ROWS}")
    app = drive()
    app.window.files.open_path(path)
    app.rest().window.files.importer.preview.accept()
    return app.rest()


def test_the_notes_count_the_rows_with_gaps(app):
    assert "2 rows left out" in app.window.panel.notes.text()
    app.window.document.set({"x": ("speed", "flow")})
    assert "left out" not in app.rest().window.panel.notes.text()


def test_the_first_export_is_offered_beside_the_table(app, tmp_path):
    app.window.export_text(".csv")
    assert app.window.exporter.dialog.directory().canonicalPath() == (
        (tmp_path / "rig").resolve().as_posix()
    )


def test_tab_goes_through_the_window_in_reading_order(app):
    window = app.press(app.window.toolbar.table).window
    window.document.set({"x": ("speed", "flow")})
    app.rest().window.document.set({"x": None})  # the slice's sliders are made again
    app.rest().window.activateWindow()
    QTest.qWaitForWindowActive(window)
    (first := app.editor("model").combo).setFocus()
    stops = []
    while not stops or (stops[-1] is not first and len(stops) < 200):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Tab)
        stops.append(QApplication.focusWidget())
    assert not first.visibleRegion().isEmpty()  # the panel has scrolled back to its top
    parts = window.panel, app.canvas, window.table, window.timeline, window.toolbar
    visited = [next(i for i, part in enumerate(parts) if part.isAncestorOf(s)) for s in stops[:-1]]
    assert visited == sorted(visited) and set(visited) == set(range(len(parts)))
    assert set(window.table.predictor.fields) <= set(stops)


def test_a_plot_shows_that_tab_has_reached_it(drive):
    app = drive().key(Qt.Key.Key_Tab)
    frame = app.canvas.parentWidget()

    def border_after(key):
        QTest.keyClick(QApplication.focusWidget(), key)
        return frame.grab().toImage().pixelColor(0, frame.height() // 2).name()

    theme = app.window.appearance.theme
    assert border_after(Qt.Key.Key_Backtab) == theme.colour(Ink.ACCENT).name()
    assert border_after(Qt.Key.Key_Tab) == theme.border
