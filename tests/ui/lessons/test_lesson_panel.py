"""The gallery, a step's page, and the window around it."""

import json
import threading
from pathlib import Path

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from explorer.plots.catalogue import checked
from explorer.render.theme import DARK
from explorer.scene import edits
from explorer.scene.formats import scene_file
from explorer.scene.lessons import goals
from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.lessons.lesson import Lesson, Record, Step, Work
from explorer.scene.lessons.steps import begun, without_lesson
from explorer.scene.sources import opening
from explorer.ui.lessons.gallery import PICTURE
from explorer.ui.lessons.progress import MARKER
from tests.driver import LEFT, wait_until

HERE = Path(__file__).parent
STEPS = [
    {
        "text": r"$h$ follows the [[+gradient]]. What will a larger α do?",
        "view": {"plots": ["canvas"]},
        "pause": 2,
        "choices": ["arrive sooner", "overshoot"],
        "answer": 1,
        "takeaway": "Try it.",
    },
    {
        "text": r"Raise $\alpha$.",
        "view": {"plots": ["canvas", "surface"]},
        "controls": ["alpha"],
        "highlight": "alpha",
        "show": ["timeline", "tools"],
        "readings": ["J"],
        "locked": True,
        "goal": "status == diverged",
        "hint": "Pass the red mark.",
        "takeaway": "Each step lands higher.",
    },
    {"text": "The limit?", "settings": {"alpha": 0.5}, "answer": 0.8, "tolerance": 0.05},
]


def too_fast():
    settings = {"optimizer": "gd", "scaling": "none", "alpha": 0.05}
    written = {"version": 2, "data": {"builtin": "line"}, "settings": settings}
    lesson = {"title": "Too fast", "steps": STEPS}
    return checked(scene_file.loads(json.dumps(written | {"lesson": lesson})))


@pytest.fixture
def student(drive):
    return drive(too_fast())


@pytest.fixture
def at_goal(student):
    return student.press(student.window.lessons.page.next)


def ticks(user):
    return user.window.lessons.page.steps.done


def alpha(user):
    return user.scene.settings.given["alpha"]


def controls(user):
    return [name for name, each in user.window.panel.controls.items() if each.isVisible()]


def with_lesson(text, goal=""):
    return begun(Lesson("<b>Mine</b>", (Step(text, controls=None, goal=goal),), opening()))


def pixels(image):
    return np.frombuffer(image.constBits(), np.uint32).copy() & 0xFFFFFF


def test_the_gallery_shows_chapters_and_pictures_and_opens_lessons(qtbot, drive):
    user = drive(opening())
    lessons, gallery = user.window.lessons, user.window.lessons.gallery
    tiles = gallery.tiles
    assert not tiles.count()
    user.press(user.window.toolbar.lessons)
    assert len(gallery.items) == len(lesson_names())
    assert all(len(np.unique(pixels(item.data(PICTURE)))) > 20 for item in gallery.items)
    chapters = dict.fromkeys(filter(None, (scene.lesson.chapter for scene in lessons.course)))
    rows = [tiles.item(row) for row in range(tiles.count())]
    assert [item.text() for item in rows if item.data(PICTURE) is None] == list(chapters)

    qtbot.mouseClick(tiles.viewport(), LEFT, pos=tiles.visualItemRect(gallery.items[1]).center())
    user.rest()
    assert lessons.page.isVisible()
    assert lessons.page.title.text() == f"2. {lessons.course[1].lesson.title}"
    scene = user.scene
    qtbot.mouseClick(lessons.page.gallery, LEFT)
    assert gallery.isVisible()
    qtbot.keyClick(tiles, Qt.Key.Key_Return)
    assert lessons.page.isVisible() and user.scene is scene


def test_a_step_shows_only_what_it_needs_until_the_whole_app_is_asked_for(student):
    window, page = student.window, student.window.lessons.page

    def shown():
        bar, panel = window.toolbar, window.panel
        return (
            controls(student),
            sum(card.on_show for card in window.cards),
            [label for label, *_ in panel.readings.shown],
            window.timeline.isVisible(),
            bar.tools["Point"].isVisible(),
            bar.pin.isVisible(),
        )

    assert shown() == ([], 1, [], False, False, False)
    student.press(page.next)
    calm = ["alpha"], 2, ["Cost J"], True, True, False
    assert shown() == calm
    control, highlight = student.editor("alpha"), window.guidance.highlight
    assert highlight.isVisible()
    assert highlight.geometry().contains(control.mapTo(window, control.rect().center()))
    student.press(page.whole_app)
    assert {"model", "optimizer", "alpha"} <= set(controls(student))
    assert page.isVisible() and window.toolbar.pin.isVisible()
    student.press(page.whole_app)
    assert shown() == calm


def test_a_step_holds_the_run_paused(student):
    playback, page = student.window.playback, student.window.lessons.page
    assert student.window.solver.fit.steps[playback.index] == 2
    student.press(page.next)
    assert playback.at_end
    student.press(page.back)
    assert student.window.solver.fit.steps[playback.index] == 2


def test_a_step_plays_its_run_only_if_it_shows_the_timeline(drive):
    user = drive(checked(load_lesson("kernel-regression")), instant=False, rest=False)
    wait_until(lambda: user.window.solver.fit)
    assert user.window.playback.count > 2 and user.window.playback.at_end

    user = drive(too_fast(), instant=False)
    user.window.document.go_to_step(1)
    wait_until(lambda: not user.window.solver.busy)
    assert user.window.playback.playing


def test_a_prediction_is_recorded_and_then_explained(student):
    page = student.window.lessons.page
    assert page.terms.text.startswith("**Gradient.**") and not page.takeaway.isVisible()
    student.press(page.question.buttons[0])
    assert page.verdict.text().startswith("Not quite.") and page.takeaway.isVisible()
    assert student.scene.work.steps == (Record(0),)


def test_a_number_is_judged_within_its_tolerance(qtbot, at_goal):
    page = at_goal.press(at_goal.window.lessons.page.next).window.lessons.page
    for text, done in ("nan", False), ("0.9", False), ("0.85", True):
        page.question.box.clear()
        qtbot.keyClicks(page.question.box, text)
        qtbot.keyClick(page.question.box, Qt.Key.Key_Return)
        assert ticks(at_goal)[2] is done
        assert page.question.problem.isVisible() == (text == "nan")


def test_a_tick_outlasts_undo_but_not_start_again(at_goal):
    page, bar = at_goal.window.lessons.page, at_goal.window.toolbar
    assert not page.hint.isVisible()
    assert at_goal.press(page.ask_hint).window.lessons.page.hint.isVisible()
    at_goal.type("alpha", "0.9")
    assert ticks(at_goal) == [False, True, False] and page.takeaway.isVisible()
    at_goal.press(bar.undo)
    assert alpha(at_goal) == 0.05 and ticks(at_goal)[1]
    at_goal.press(page.next)
    assert alpha(at_goal) == 0.5
    at_goal.press(page.again)
    assert alpha(at_goal) == 0.05 and at_goal.scene.work == Work()
    at_goal.press(bar.undo)
    assert alpha(at_goal) == 0.5 and ticks(at_goal)[1]


def test_a_saved_file_holds_the_work_and_the_authors_scene(qtbot, at_goal, drive, tmp_path):
    at_goal.type("alpha", "0.9")
    at_goal.window.files.save_to(path := tmp_path / "work.mlscene")
    at_goal.rest()
    later = drive(opening())
    later.window.files.open_path(path)
    page = later.rest().window.lessons.page
    assert alpha(later) == 0.9 and ticks(later) == [False, True, False]
    assert MARKER.meets(too_fast().lesson, 1, later.scene.work.record(1))
    qtbot.keyClicks(page.name, "Ada")
    later.press(page.again)
    assert alpha(later) == 0.05 and later.scene.work == Work("Ada")


def test_locked_points_cannot_be_edited_even_in_the_whole_app(at_goal):
    window, table = at_goal.window, at_goal.scene.table
    at_goal.press(window.lessons.page.whole_app)
    x, y = (column.values[0] for column in table.columns[:2])
    at_goal.click(0, 3).stroke((x, y), (1, 1)).press(window.toolbar.clear_points)
    window.table.edited.emit(edits.remove_rows(at_goal.scene, np.array([0])), "remove a row")
    window.document.set({"seed": 5})
    assert at_goal.scene.table is table


def test_a_setting_that_the_step_does_not_offer_is_refused_or_does_not_count(at_goal):
    page, settings = at_goal.window.lessons.page, at_goal.scene.settings
    at_goal.click(2, 0.5, card=at_goal.window.cards[1])  # on the surface, this would move θ
    assert at_goal.scene.settings == settings
    at_goal.press(page.whole_app).type("lambda", "1").type("alpha", "0.9")
    assert not ticks(at_goal)[1] and "does not offer" in page.problem.text()


def test_goals_are_judged_off_the_gui_thread_on_the_scenes_own_fit(at_goal, monkeypatch):
    seen, gather = set(), goals.gather

    def watched(scene, fit, declared):
        alphas = scene.settings.given["alpha"], fit.settings.given["alpha"]
        seen.add((threading.current_thread() is threading.main_thread(), *alphas))
        return gather(scene, fit, declared)

    monkeypatch.setattr(goals, "gather", watched)
    at_goal.type("alpha", "0.1")
    assert seen == {(False, 0.1, 0.1)}


def test_leaving_keeps_the_scene_and_brings_the_app_back(at_goal):
    scene, window = at_goal.scene, at_goal.window
    at_goal.press(window.lessons.page.leave)
    assert at_goal.scene == without_lesson(scene)
    assert not window.lessons.isVisible() and "model" in controls(at_goal)
    assert all(card.on_show for card in window.cards)
    at_goal.press(window.toolbar.undo)
    assert window.lessons.page.isVisible() and controls(at_goal) == ["alpha"]


def test_an_invalid_goal_says_so(drive):
    page = drive(with_lesson("Odd", "import os")).window.lessons.page
    assert "cannot be judged" in page.problem.text()


def test_a_lessons_text_is_never_markup(drive):
    invalid = [r"$\frac{$", r"$\def\a{\a\a}\a$", r"$\hspace{99999em}x$"]
    text = " ".join(['<img src="a.png">', "$x^2$", "$5 or $6", r"\$y\$", *invalid])
    page = drive(with_lesson(text)).window.lessons.page
    widget = page.text
    assert page.title.textFormat() == Qt.TextFormat.PlainText
    assert widget.not_typeset == invalid
    assert widget.lines == [" ".join(['<img src="a.png">', "x", "$5 or $6", "$y$", *invalid])]


def test_formulas_follow_the_theme_and_the_projector(drive):
    user = drive(with_lesson(r"$\sum_i \theta_i^2$"))
    widget = user.window.lessons.page.text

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


def test_tab_reaches_every_button_of_the_page(qtbot, at_goal):
    page, reached = at_goal.window.lessons.page, set()
    page.gallery.setFocus()
    while (focus := QApplication.focusWidget()) not in reached:
        reached.add(focus)
        qtbot.keyClick(focus, Qt.Key.Key_Tab)
    assert {page.whole_app, page.leave, page.ask_hint, page.again, page.back, page.next} <= reached
