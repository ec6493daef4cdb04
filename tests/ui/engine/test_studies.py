from PySide6.QtCore import QObject

from explorer.plots.plot import Study
from explorer.ui.engine.studies import Studies
from tests.driver import wait_until


def test_a_study_does_no_work_for_as_long_as_it_must_wait(qtbot):
    events, parent = [], QObject()

    def must_wait():
        events.append("asked")
        return len(events) < 3

    def answer(question):
        events.append("worked")
        yield 2 * question

    studies, task = Studies(parent, must_wait), (Study(lambda _: 21, answer), 21)
    studies.want([task])
    wait_until(lambda: studies.idle)
    studies.stop()
    assert events.index("worked") == 3 and studies.result(task) == 42
