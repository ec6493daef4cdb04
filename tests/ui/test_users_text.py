import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QLabel

from explorer.data.table import Column, Table
from explorer.models.settings import Settings
from explorer.scene.scene import Scene


@pytest.mark.parametrize("name", ["<b>a</b>", "=1+1", '"); import os #', "R&D"])
def test_a_name_stays_text_in_labels_and_tooltips(drive, name):
    X = np.random.default_rng(0).normal(size=(3, 12))
    labels = Column.of_text("y", [name, "b", "c"] * 4)
    table = Table(name, (Column("p", X[0]), Column("q", X[1]), Column(name, X[2]), labels))
    app = drive(Scene(table, Settings({"model": "svm"})))
    app.press(app.window.toolbar.table)
    showing = [label for label in app.window.findChildren(QLabel) if name in label.text()]
    assert showing and all(label.textFormat() == Qt.TextFormat.PlainText for label in showing)
    tips = [each.toolTip() for each in app.window.toolbar.classes.choices]
    assert any(name in QTextDocumentFragment.fromHtml(tip).toPlainText() for tip in tips)
    assert app.marks(name) and app.window.windowTitle().startswith(name)
