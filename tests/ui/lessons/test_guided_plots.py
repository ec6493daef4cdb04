"""What the plots show during a lesson's step."""

import json

from explorer.plots.catalogue import checked
from explorer.scene.formats import scene_file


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
