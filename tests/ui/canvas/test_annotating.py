import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from explorer.plots.figure import Arrow, Image
from explorer.render.typesetting.math_text import lay_out
from explorer.scene.formats import scene_file
from tests.driver import LEFT, RIGHT


def choose(app, card, submenu, text):
    menu = card.chooser.menu()
    menu.popup(card.pos())
    inner = next(each.menu() for each in menu.actions() if each.text() == submenu)
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(inner.menuAction()).center())
    entry = next(each for each in inner.actions() if each.text().startswith(text))
    inner.setActiveAction(entry)
    QTest.keyClick(inner, Qt.Key.Key_Return)
    app.window.activateWindow()
    return app.rest()


def enter(app, card, text, key=Qt.Key.Key_Return):
    editor = card.findChild(QLineEdit)
    assert editor.isVisible()
    QTest.keyClick(editor, Qt.Key.Key_Delete)
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, key)
    assert not editor.isVisible()
    return app.rest()


def arrows(card):
    return [mark for mark in card.figure.marks if isinstance(mark, Arrow)]


def add_note(app, card, x, y, text):
    choose(app, card, "Title and notes", "Add a note").click(x, y, card=card)
    return enter(app, card, text)


def test_the_title_and_a_label_are_edited_in_place_and_undone(drive):
    app = drive("line")
    card, fit = app.canvas, app.window.solver.fit
    usual = card.figure.title, card.figure.y.label
    enter(app.hover(1, 1).key(Qt.Key.Key_F2), card, "Rent, 1 $x^2$")
    QTest.mouseClick(card.viewport(), LEFT, pos=card.axes.label_boxes[1].center().toPoint())
    enter(app, card, "rent")
    assert (card.figure.title, card.figure.y.label) == ("Rent, 1 $x^2$", "rent")
    assert app.window.solver.fit is fit and app.window.document.modified
    assert scene_file.loads(scene_file.dumps(app.scene)).annotations == app.scene.annotations
    app.press(app.window.toolbar.undo).press(app.window.toolbar.undo)
    assert (card.figure.title, card.figure.y.label) == usual


def test_a_adds_a_note_to_the_plot_under_the_pointer_wherever_the_focus_is(drive):
    app = drive()
    card = app.window.cards[1]
    QTest.mouseMove(card.viewport(), card.axes.area.center().toPoint())
    enter(app.key(Qt.Key.Key_A), card, "a pale sample")  # every letter here is also a shortcut
    assert [each.text for each in arrows(card)] == ["a pale sample"]


def test_escape_abandons_an_edit(drive):
    app = drive("line")
    enter(app.hover(1, 1).key(Qt.Key.Key_F2), app.canvas, "no", Qt.Key.Key_Escape)
    assert not app.scene.annotations


@pytest.mark.parametrize("plot", ["canvas", "surface"])
def test_a_note_is_placed_moved_edited_and_removed(drive, plot):
    app = drive()
    card = next(each for each in app.window.cards if each.plot.name == plot)
    before = app.scene
    x, y = card.axes.value_at(card.axes.area.center())
    add_note(app, card, x, y, "here")
    assert (app.pixel(*arrows(card)[0].tip, card) - app.pixel(x, y, card)).manhattanLength() <= 1

    text, shift = card.axes.arrows[0].box.center().toPoint(), QPoint(-110, 70)
    app.drag(card.viewport(), [text, text + shift / 2, text + shift]).rest()
    assert (app.pixel(*arrows(card)[0].at, card) - text - shift).manhattanLength() <= 2
    head, shift = card.axes.arrows[0].head.toPoint(), QPoint(20, -20)
    app.drag(card.viewport(), [head, head + shift]).rest()
    moved = app.pixel(*arrows(card)[0].tip, card) - app.pixel(x, y, card)
    assert (moved - shift).manhattanLength() <= 2

    text = card.axes.arrows[0].box.center().toPoint()
    QTest.mouseClick(card.viewport(), LEFT, pos=text)
    enter(app, card, "there")
    assert [each.text for each in arrows(card)] == ["there"]
    QTest.mouseClick(card.viewport(), RIGHT, pos=text)
    assert app.rest().scene == before and not arrows(card)
    assert app.window.document.history.count() == 5


def test_words_show_only_on_the_axes_that_they_were_written_on(drive):
    app = drive("irises")
    card, first = app.canvas, app.scene.settings.given["across"]
    enter(choose(app, card, "Title and notes", "Edit the x label"), card, "mine")
    other = app.scene.table.names[1]
    assert app.choose("across", other).canvas.figure.x.label == other
    assert app.choose("across", first).canvas.figure.x.label == "mine"


def test_the_show_menu_offers_what_applies_and_hides_it(drive):
    app = drive("moons")
    card = app.canvas
    assert [each.name for each in card.figure.switches] == ["legend", "shading", "rings"]
    choose(app, card, "Show", "Shading")
    assert not any(isinstance(mark, Image) for mark in card.figure.marks)
    assert app.scene.settings.given["shading"] is False and card.plot.name == "canvas"
    choose(app, card, "Show", "Shading")
    assert any(isinstance(mark, Image) for mark in card.figure.marks)


def test_the_dialog_exports_a_journal_figure_and_keeps_the_caption_choice(drive, tmp_path):
    app = drive("line")
    enter(app.hover(1, 1).key(Qt.Key.Key_F2), app.canvas, "Rent")
    app.window.export_picture()
    dialog = app.window.exporter.dialog
    QTest.keyClicks(dialog.formats, "S")
    QTest.keyClicks(dialog.sizes.presets, "J")
    QTest.keyClick(dialog.sizes.units, Qt.Key.Key_Down)
    assert (dialog.sizes.width_box.value(), dialog.sizes.units.currentText()) == (8.5, "cm")
    dialog.sizes.text_size.setValue(40)
    assert not dialog.save.isEnabled() and "no room" in dialog.status.text()
    dialog.sizes.text_size.setValue(8)
    QTest.keyClick(dialog.caption, Qt.Key.Key_Space)
    QTest.mouseClick(dialog.save, LEFT)
    drawing = app.name_file(tmp_path / "a.svg").rest() and (tmp_path / "a.svg").read_text("utf-8")
    assert 'width="85mm" height="70mm"' in drawing and ">Rent<" in drawing
    assert "Linear regression" not in drawing and app.scene.settings.given["caption"] is False


def test_adding_to_a_usual_label_does_not_typeset_the_columns_name(drive, tmp_path):
    (path := tmp_path / "rates.csv").write_text("x,US$/CA$\n1,2.5\n4,3.5\n2,7.5\n")
    app = drive(str(path))
    card = app.canvas
    QTest.mouseClick(card.viewport(), LEFT, pos=card.axes.label_boxes[1].center().toPoint())
    QTest.keyClick(editor := card.findChild(QLineEdit), Qt.Key.Key_End)
    QTest.keyClicks(editor, " rate\r")
    (row,) = lay_out(app.rest().canvas.figure.y.label, 500, 13).rows
    assert [text for _, text, _ in row.runs] == ["US$/CA$ rate"]
