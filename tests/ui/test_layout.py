"""What must stay in sight, and in place, in a window of 1280 × 720."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from explorer.data.table import Column
from explorer.ui.panel.heading import Heading
from tests.driver import drawn_scene


def place_of(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def test_a_toast_covers_no_plot(drive):
    window = drive().window
    window.greet(resume=False)
    assert window.toast.isVisible()
    for widget in *window.cards, window.timeline.play:
        assert not place_of(window.toast).intersects(place_of(widget))


def test_a_notice_lies_above_the_axes(drive):
    card = drive(alpha=3.0).canvas
    assert card.banner.box.bottom() <= card.axes.area.top()


def test_the_axes_do_not_move_under_the_pointer_when_a_notice_goes(drive):
    app = drive(drawn_scene([(0, 0, 0), (1, 1, 0)], model="svm"))
    top = app.hover(0.5, 0.5).canvas.axes.area.top()
    app.click(0.5, 0.5, Qt.MouseButton.RightButton)
    assert not app.canvas.banner
    with_pointer = app.canvas.axes.area.top()
    app.canvas.forget_pointer()
    assert app.canvas.axes.area.top() < top <= with_pointer


def test_side_plots_say_why_they_are_empty(drive):
    app = drive().choose("model", "svm")
    for card in app.window.cards[1:]:
        assert card.figure.notes == ["This plot appears once there is a fit."]


def test_the_lambda_slider_stays_under_the_pointer_when_its_formula_appears(drive):
    app = drive()
    bar = app.editor("lambda").bar
    before = place_of(bar)
    app.window.panel.setAttribute(Qt.WidgetAttribute.WA_UnderMouse)
    app.slide("lambda", 0.3, 0.5).rest()
    QTest.qWait(1)
    assert "lambda" in app.window.panel.formulas.accessibleDescription()
    assert place_of(bar) == before


def test_scaling_is_not_folded_away_and_the_plots_switches_outlast_the_data(drive):
    app = drive("moons", slack=True, scaling="none")
    assert app.editor("scaling").isVisible()
    app.window.files.generate("circles")
    assert app.rest().editor("slack").tick.isChecked()
    assert "scaling" not in app.scene.settings.given


def test_a_long_list_of_terms_does_not_scroll_inside_the_panel(drive):
    app = drive("moons", model="logistic", degree=5)
    control = app.press(app.window.panel.more).editor("drop")
    folded = control.list.height()
    assert control.list.verticalScrollBar().maximum() == 0
    control.show_all.click()
    assert app.rest() and control.list.height() > 1.8 * folded
    assert control.list.verticalScrollBar().maximum() == 0


def test_the_threshold_is_in_sight_beside_the_warning_about_a_rare_class(drive):
    app = drive("patients")
    assert app.window.panel.caution.isVisible()
    assert place_of(app.window.panel.scroller).contains(place_of(app.editor("threshold").bar))


@pytest.mark.parametrize("classes", [2, 4, 5, 10])
@pytest.mark.parametrize("projector", [False, True])
def test_the_toolbar_fits_whatever_the_classes_are_called(drive, classes, projector):
    scene = drawn_scene([(k, k % 3, k % classes) for k in range(20)], model="svm")
    names = [f"A class with a very long name, {k % classes}" for k in range(20)]
    *features, target = scene.table.columns
    table = replace(scene.table, columns=(*features, Column.of_text(target.name, names)))
    app = drive(replace(scene, table=table))
    app.window.pin()
    if projector:
        app.window.appearance.toggle_projector()
    bar = app.rest().window.toolbar
    assert sum(choice.isVisible() for choice in bar.classes.choices) == classes
    assert all(bar.widgetForAction(each).isVisible() for each in bar.actions() if each.isVisible())


def test_a_plots_menu_is_short(drive):
    menu = drive("moons", model="logistic").window.cards[1].chooser.menu()
    menu.popup(QPoint())
    assert menu.height() < 480
    menu.close()


def test_long_names_of_terms_are_written_out_in_a_side_plot(drive):
    app = drive("penguins", model="linear", y="body_mass_g")
    card = app.window.cards[1]
    card.show_plot("theta")
    key = app.rest().window.cards[1].figure.notes[0]
    assert "bill_length_mm" in key and "species = Gentoo" in key


def test_the_gram_matrix_of_texts_reads_out_the_texts(drive):
    app = drive("messages")
    card = app.window.cards[0]
    card.show_plot("gram")
    app.rest()
    QTest.mouseMove(card.viewport(), app.pixel(10.5, 10.5, card))
    readout = app.rest().window.cards[0].figure.readout
    [texts] = [column.labels for column in app.scene.table.columns if column.words]
    assert np.any([f"“{text[:12]}" in readout for text in texts])


def test_opening_a_drawer_does_not_enlarge_the_window(drive):
    app = drive("moons", size=(1280, 520))
    bar, size = app.window.toolbar, app.window.size()
    for button in bar.lessons, bar.table, bar.lessons, bar.lessons:
        button.trigger()
        assert app.window.size() == size


def test_the_welcome_uncovers_the_timeline_at_the_first_edit(drive):
    app = drive()
    app.window.greet(resume=False)
    assert app.window.toast.isVisible()
    assert not app.click(0, 3).window.toast.isVisible()


def test_the_welcome_leaves_a_long_progress_message_clear(drive):
    window = drive(size=(1100, 720)).window
    window.greet(resume=False)
    window.timeline.status.setText("Choosing the degree… 50%")
    QApplication.processEvents()
    for widget in window.timeline.step, window.timeline.status, *window.cards:
        assert not place_of(window.toast).intersects(place_of(widget))


def test_a_heading_is_not_shown_without_the_controls_under_it(drive):
    app = drive()
    panel = app.window.panel
    [heading] = [each for each in panel.findChildren(Heading) if each.text() == "CANVAS"]

    def is_painted(room_below):
        wanted = heading.geometry().bottom() + room_below
        app.window.resize(1280, app.window.height() + wanted - panel.scroller.viewport().height())
        image = app.rest().window.grab(place_of(heading)).toImage()
        return len({image.pixel(x, image.height() - 8) for x in range(50)}) > 1

    assert not is_painted(4) and is_painted(40)
