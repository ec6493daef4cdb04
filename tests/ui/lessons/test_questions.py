"""What the window shows before and after an answer, and what a step keeps within its limits."""

from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QMenu

from explorer.plots.catalogue import PLOTS, checked
from explorer.plots.figure import Ink
from explorer.plots.plot import Frame
from explorer.scene.lessons.course import load_lesson
from explorer.scene.lessons.lesson import Lesson, Record, Step
from explorer.scene.lessons.steps import at_step, begun
from explorer.scene.sources import opening
from explorer.ui.document import NOT_OFFERED
from explorer.ui.lessons.lesson_text import LessonText
from explorer.ui.pins_menu import fill_pins_menu
from tests.driver import wait_until
from tests.scene.lessons.student import choose, fitted, pin


def step_of(name, number):
    return at_step(checked(load_lesson(name)), number - 1)


def test_a_wrong_choice_shows_the_right_one_and_is_not_green(drive):
    user = drive(step_of("kernel-trick", 1))
    page, theme = user.window.lessons.page, user.window.appearance.theme
    buttons = page.question.buttons
    assert not any(each.mark.text() for each in buttons)
    for chosen, marks, ink in (0, ["✗", "✓", ""], Ink.BAD), (1, ["", "✓", ""], Ink.GOOD):
        user.press(buttons[chosen])
        assert [each.mark.text() for each in buttons] == marks
        assert page.steps.grab().toImage().pixelColor(20, 7).name() == theme.colour(ink).name()


@pytest.mark.parametrize(
    ("name", "number", "answer"),
    [
        ("kernel-trick", 4, "(1 + 4)²', '25'"),
        ("mercer", 5, "1 eigenvalue"),
        ("building-kernels", 2, "fails"),
    ],
)
def test_a_plot_states_the_answer_only_once_it_is_given(name, number, answer):
    def notes(scene):
        fit = fitted(scene)
        assert not fit.outcome.notable
        return str(PLOTS[scene.plots[0]].draw(Frame(scene, fit)).notes)

    scene = step_of(name, number)
    work = scene.work.with_record(number - 1, Record(scene.step.answer))
    assert answer not in notes(scene)
    assert answer in notes(replace(scene, work=work))


def test_next_keeps_the_focus_on_the_page_after_a_typed_answer(qtbot, drive):
    user = drive(step_of("kernel-trick", 2))
    page = user.window.lessons.page
    page.question.box.setFocus()
    qtbot.keyClicks(page.question.box, "4")
    user.press(page.next)
    assert user.window.focusWidget() in (page.scroller, page.next)
    assert user.scene.work.record(1) == Record(4)


def test_a_step_can_highlight_the_button_that_adds_a_class(drive):
    window = drive(step_of("one-against-the-rest", 5)).window
    assert window.guidance.highlight.isVisible() and window.guidance.highlight.target.text() == "+"


def test_a_lecture_shrinks_a_panel_of_readings_and_leaves_other_windows_their_keys(qtbot, drive):
    steps = Step(readings=("J",)), Step(controls=("degree",))
    user = drive(begun(Lesson("Two", steps, opening()))).key(Qt.Key.Key_F5)
    panel = user.window.panel
    small = panel.size()
    assert panel.readings.isVisible()
    qtbot.addWidget(other := QLineEdit())
    qtbot.keyClick(other, Qt.Key.Key_PageDown)
    assert user.scene.work.at == 0
    user.key(Qt.Key.Key_PageDown)
    assert small.width() < 0.7 * panel.width() and small.height() < panel.height() / 2
    user.key(Qt.Key.Key_Escape)


@pytest.mark.parametrize(("controls", "degree"), [((), 2), (("degree",), 3)])
def test_recalling_a_pin_changes_only_what_the_step_offers(drive, controls, degree):
    start = choose(degree=2)(pin(choose(degree=3)(opening())))
    user = drive(begun(Lesson("Pins", (Step(controls=controls, show=("pin",)),), start)))
    document, menu, refusals = user.window.document, user.window.toolbar.pins, []
    document.refused.connect(refusals.append)
    fill_pins_menu(menu, document)
    menu.findChild(QMenu).actions()[0].trigger()
    assert user.rest().scene.settings.given["degree"] == degree
    assert refusals == ([] if controls else [NOT_OFFERED])


def test_a_presenters_answer_also_appears_in_the_plot(drive):
    user = drive(step_of("mercer", 5))
    presenter = user.window.teaching.presenter

    def states_it():
        cards = [card for card in user.rest().window.cards if card.on_show]
        return any("1 eigenvalue" in str(card.figure.notes) for card in cards)

    presenter.begin()
    assert not states_it()
    presenter.caption.reveal.click()
    assert states_it() and not user.window.document.modified
    presenter.end()
    assert not states_it()


def test_back_stays_in_its_place_on_the_last_step(drive):
    user = drive("downhill")
    lessons = user.window.lessons
    before = lessons.page.back.x()
    user.window.document.go_to_step(len(user.scene.lesson.steps) - 1)
    user.rest()
    assert lessons.page.next.text() == "Next lesson"
    assert abs(lessons.page.back.x() - before) < 5


def test_a_choice_that_is_only_a_formula_starts_at_the_left(drive):
    button = drive(step_of("kernel-trick", 1)).rest().window.lessons.page.question.buttons[0]
    text = button.findChild(LessonText)
    wait_until(lambda: not text.not_typeset)
    image = text.grab().toImage()
    inked = [
        x
        for x in range(image.width())
        if len({image.pixel(x, y) for y in range(image.height())}) > 1
    ]
    assert max(inked) < image.width() / 3
