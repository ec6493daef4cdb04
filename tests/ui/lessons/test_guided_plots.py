"""What the plots show during a lesson's step."""

import json
import threading

import pytest

from explorer.models.estimators import fit as estimator_fit
from explorer.plots.catalogue import checked
from explorer.scene.formats import scene_file
from tests.driver import wait_until
from tests.ui.lessons.test_questions import step_of


def lesson_of(*steps, **settings):
    written = {"version": 2, "data": {"builtin": "line"}, "settings": settings}
    lesson = {"title": "A line", "steps": steps}
    return checked(scene_file.loads(json.dumps(written | {"lesson": lesson})))


def figure(app):
    return app.rest().window.cards[0].drawn.figure


def has_handles(app):
    return any(mark.label == "drag" for mark in figure(app).marks)


def test_a_line_has_handles_only_where_it_may_be_dragged(drive):
    steps = {"text": "Look."}, {"text": "Drag.", "controls": ["start"]}
    app = drive(lesson_of(*steps, optimizer="gd", iterations=0))
    assert not has_handles(app)
    app.window.document.show_whole_app(True)
    assert has_handles(app)
    app.window.document.show_whole_app(False)
    assert not has_handles(app)
    app.window.document.go_to_step(1)
    assert has_handles(app)


def test_the_condition_number_is_given_only_in_the_whole_app(drive):
    app = drive(lesson_of({"text": "Look.", "view": {"plots": ["step"]}}, optimizer="normal"))
    assert "condition number" not in str(figure(app).notes)
    app.window.document.show_whole_app(True)
    assert "condition number" in str(figure(app).notes)


def test_a_step_starts_afresh_when_the_student_has_already_made_its_change(drive):
    steps = {"text": "Raise λ.", "controls": ["lambda"]}, {"text": "So.", "settings": {"lambda": 1}}
    app = drive(lesson_of(*steps, optimizer="gd", scaling="none", start=[3, -1]))
    app.window.document.set({"lambda": 1})
    assert app.rest().window.solver.fit.continued
    app.window.document.go_to_step(1)
    assert app.rest().window.solver.fit.theta(0).tolist() == [[3, -1]]


@pytest.mark.parametrize(
    ("name", "step", "plain", "symbolic"),
    [
        ("soft-margin", 2, "inside the margin or wrong", "α = C"),
        ("soft-margin", 2, "width = 3.16", "2/‖w‖ = 3.16"),
        ("kernel-regression", 2, "on the tube's edge", "0 < α < C"),
    ],
)
def test_symbols_replace_plain_words_only_in_the_whole_app(drive, name, step, plain, symbolic):
    def words():
        marks = app.rest().canvas.figure.marks
        return {plain, symbolic} & {getattr(mark, "text", mark.label) for mark in marks}

    app = drive(step_of(name, step))
    assert words() == {plain}
    app.window.document.show_whole_app(True)
    assert words() == {symbolic}


def test_gamma_is_given_only_in_the_whole_app(drive):
    app = drive(step_of("gaussian-kernel", 4))
    assert not app.editor("sigma").note.isVisible()
    app.window.document.show_whole_app(True)
    assert app.rest().editor("sigma").note.text() == "γ = 1.39"


def test_the_least_error_is_marked_only_once_the_student_has_chosen(drive):
    def marked():
        [card] = [each for each in app.rest().window.cards if each.plot.name == "scores"]
        return list(card.figure.notes[0].strong)

    app = drive(step_of("choosing-a-kernel", 3))
    assert marked() == []
    app.press(app.window.lessons.page.question.buttons[0])
    assert marked() == [(1, 2)]


@pytest.mark.parametrize("sigma", [0.01, 1])
def test_the_gram_matrix_names_three_points_and_can_leave_out_its_eigenvalues(drive, sigma):
    app = drive(step_of("mercer", 1).with_settings({"kernel": "gaussian", "sigma": sigma}))
    [card] = [each for each in app.window.cards if each.plot.name == "gram"]
    names = [mark for mark in card.figure.marks if getattr(mark, "bold", False)]
    assert [mark.text for mark in sorted(names, key=lambda mark: mark.x) if mark.y > 3] == [*"PQR"]
    assert [mark.text for mark in sorted(names, key=lambda mark: mark.y) if mark.x < 0] == [*"RQP"]
    assert card.figure.beside is None


def test_the_kernel_trick_takes_its_points_from_clicks_in_its_own_picture(drive):
    app = drive(step_of("kernel-trick", 5))
    card = app.rest().window.cards[0]
    app.click(-2.4, 0.8, card=card).click(1.3, 0.2, card=card)
    assert "x = (−2.4, 0.8)', 'z = (1.3, 0.2)" in str(card.figure.notes)


def test_a_hovered_point_gives_its_alpha_only_in_the_whole_app(drive):
    app = drive(step_of("widest-margin", 7))
    assert app.hover(41.6, 18).canvas.figure.readout.startswith("Adelie")
    app.window.document.show_whole_app(True)
    assert app.rest().hover(41.6, 18).canvas.figure.readout.startswith("α = ")


def test_a_slow_fit_is_reported_in_a_step_without_the_timeline(drive, monkeypatch):
    app, released = drive(step_of("comparing-models", 2)), threading.Event()
    progress, in_background = app.window.guidance.progress, estimator_fit.in_background

    def held_back(work, message):
        return in_background(lambda checkpoint: released.wait(60) and work(checkpoint), message)

    monkeypatch.setattr(estimator_fit, "in_background", held_back)
    app.window.solver.restart()
    wait_until(progress.isVisible)
    assert progress.label.text() == "Fitting with scikit-learn…"
    released.set()
    app.rest()
    assert not progress.isVisible()
