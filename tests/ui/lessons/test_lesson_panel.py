import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLabel

from explorer.plots.catalogue import checked
from explorer.render.theme import DARK
from explorer.scene.lessons import goals
from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.scene import Goal, Lesson
from explorer.scene.sources import opening
from explorer.ui.lessons.gallery import PICTURE, SHARE_DONE
from explorer.ui.lessons.math_text import FORMULA, MathText, typeset_all
from tests.driver import LEFT

DESCENT = lesson_names().index("gradient-descent")
DIVERGE = Goal("Make it diverge.", "status == diverged")


@pytest.fixture
def descent(drive):
    return drive(checked(load_lesson("gradient-descent")))


def ticks(user):
    return [ring.met for ring in user.window.lessons.page.rings.values()]


def with_lesson(text, *lesson_goals):
    return replace(opening(), lesson=Lesson("<b>Mine</b>", text, lesson_goals))


def pixels(image):
    return np.frombuffer(image.constBits(), np.uint32).copy() & 0xFFFFFF


def test_the_gallery_is_drawn_once_it_is_shown_and_opens_lessons(qtbot, drive):
    user = drive(opening())
    lessons, tiles = user.window.lessons, user.window.lessons.gallery.tiles
    assert not tiles.count()
    user.press(user.window.toolbar.lessons)
    pictures = [tiles.item(row).data(PICTURE) for row in range(len(lesson_names()))]
    assert all(len(np.unique(pixels(picture))) > 20 for picture in pictures)
    assert all(card.isHidden() for card in user.window.cards[1:])

    qtbot.mouseClick(tiles.viewport(), LEFT, pos=tiles.visualItemRect(tiles.item(1)).center())
    user.rest()
    assert lessons.page.title.text() == "2. A line and its cost"
    assert lessons.page.isVisible() and user.window.cards[1].isVisible()

    qtbot.keyClick(lessons.page.back, Qt.Key.Key_Space)
    qtbot.keyClick(tiles, Qt.Key.Key_Left)
    qtbot.keyClick(tiles, Qt.Key.Key_Return)
    assert user.scene.lesson == lessons.course[0].lesson
    assert not lessons.browsing


def test_ticks_stay_once_earned_and_are_remembered(qtbot, descent, drive):
    assert ticks(descent) == [False, False]
    descent.type("alpha", "0.9")
    assert ticks(descent) == [False, True]
    descent.type("alpha", "0.5")
    assert ticks(descent) == [True, True]
    descent.window.close()

    later = drive(checked(load_lesson("gradient-descent")))
    gallery = later.window.lessons.gallery
    assert ticks(later) == [True, True]
    assert gallery.tiles.item(DESCENT).data(SHARE_DONE) == 1
    assert gallery.count.text().startswith("1 of")
    qtbot.mouseClick(gallery.forget, LEFT)
    menu = gallery.confirmation
    qtbot.mouseClick(menu, LEFT, pos=menu.actionGeometry(menu.actions()[0]).center())
    assert ticks(later) == [False, False]


def test_goals_are_judged_off_the_gui_thread_on_the_scenes_own_fit(descent, monkeypatch):
    seen, gather = set(), goals.gather

    def watched(scene, fit, declared):
        alphas = scene.settings.given["alpha"], fit.settings.given["alpha"]
        seen.add((threading.current_thread() is threading.main_thread(), *alphas))
        return gather(scene, fit, declared)

    monkeypatch.setattr(goals, "gather", watched)
    descent.type("alpha", "0.1")
    assert seen == {(False, 0.1, 0.1)}


def test_next_start_again_and_undo(qtbot, descent):
    page, document = descent.window.lessons.page, descent.window.document
    descent.type("alpha", "0.9")
    qtbot.mouseClick(page.next, LEFT)
    descent.rest()
    assert page.title.text() == "4. One step, in numbers"
    assert ticks(descent) == [False, False]
    descent.window.toolbar.undo.trigger()
    descent.rest()
    assert page.title.text() == "3. Gradient descent"
    assert document.scene.settings.given["alpha"] == 0.9
    qtbot.mouseClick(page.again, LEFT)
    descent.rest()
    assert document.scene.settings == descent.window.lessons.course[DESCENT].settings
    assert ticks(descent) == [False, True]


def test_coming_back_from_the_gallery_keeps_the_work(qtbot, descent):
    descent.type("alpha", "0.1")
    scene = descent.scene
    qtbot.mouseClick(descent.window.lessons.page.back, LEFT)
    qtbot.keyClick(descent.window.lessons.gallery.tiles, Qt.Key.Key_Return)
    assert descent.window.lessons.page.isVisible()
    assert descent.scene is scene


def test_leaving_keeps_the_scene(qtbot, descent):
    scene = descent.scene
    qtbot.mouseClick(descent.window.lessons.page.leave, LEFT)
    assert descent.scene == replace(scene, lesson=None)
    assert not descent.window.lessons.isVisible()
    descent.window.toolbar.undo.trigger()
    assert descent.window.lessons.page.isVisible()


def test_an_invalid_goal_says_so_and_the_others_still_count(drive):
    user = drive(with_lesson("", Goal("Odd", "import os"), DIVERGE))
    user.type("alpha", "5")
    assert ticks(user) == [False, True]
    assert "cannot be judged" in user.window.lessons.page.findChild(QLabel, "problem").text()


def test_a_lessons_text_is_never_markup(drive):
    invalid = [r"$\frac{$", r"$\def\a{\a\a}\a$", r"$\hspace{99999em}x$"]
    text = " ".join(['<img src="a.png">', "$x^2$", "$5 or $6", r"\$y\$", *invalid])
    page = drive(with_lesson(text)).window.lessons.page
    widget = page.findChild(MathText)
    assert page.title.textFormat() == Qt.TextFormat.PlainText
    assert widget.not_typeset == invalid
    assert widget.lines == [" ".join(['<img src="a.png">', "x", "$5 or $6", "$y$", *invalid])]


def test_formulas_follow_the_theme_and_the_projector(drive):
    user = drive(with_lesson(r"$\sum_i \theta_i^2$"))
    widget = user.window.lessons.page.findChild(MathText)

    def ink(colour):
        user.rest()
        image = user.window.grab(
            widget.rect().translated(widget.mapTo(user.window, widget.rect().topLeft()))
        )
        blue = pixels(image.toImage()) & 0xFF
        return np.count_nonzero(blue < 110 if colour == "dark" else blue > 150)

    usual = ink("dark")
    assert usual > 20
    user.window.appearance.toggle_projector()
    assert ink("dark") > 1.3 * usual
    user.window.appearance.force(DARK)
    assert usual < ink("light") < 4 * usual


def test_every_formula_of_the_course_is_typeset():
    lessons = [load_lesson(name).lesson for name in lesson_names()]
    for texts in ([each.text, *(goal.text for goal in each.goals)] for each in lessons):
        *_, drawings = typeset_all(texts)
        assert set(drawings) == {source for text in texts for source in FORMULA.findall(text)}
        assert "$" not in FORMULA.sub("", " ".join(texts))


def test_the_line_can_be_dragged_to_its_goals(drive):
    user = drive(checked(load_lesson("line-by-hand")))
    for end in 0, 1:
        (rings,) = user.marks("drag")
        x, y = rings.x[end], rings.y[end]
        user.stroke((x, y), (x, 1.05 + 0.84 * x))
    assert ticks(user) == [True, True]


def test_tab_reaches_every_control_of_the_page_and_each_has_a_name(qtbot, descent):
    page, reached = descent.window.lessons.page, []
    page.leave.setFocus()
    while page.isAncestorOf(focus := QApplication.focusWidget()):
        reached.append(focus.accessibleName() or focus.text())
        qtbot.keyClick(focus, Qt.Key.Key_Tab)
    assert reached == ["Leave", "The lesson's text", "‹ Lessons", "Start again", "Next lesson"]
