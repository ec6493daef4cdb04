import subprocess
import sys
import threading
from itertools import count

import pytest
from PySide6.QtWidgets import QApplication

from explorer.ui.engine.worker import Worker
from tests.driver import wait_until


def test_the_newest_request_wins_and_runs_off_the_gui_thread(qtbot):
    worker, reports = Worker(), []
    worker.reported.connect(reports.append)
    worker.submit(count, "endless")
    wait_until(lambda: reports)
    worker.call(threading.get_ident, "newest")
    wait_until(lambda: worker.idle)
    worker.stop()
    (finished,) = (report for report in reports if report.finished)
    assert finished.ticket == "newest" and finished.value != threading.get_ident()


def test_an_exception_is_reported_and_the_thread_goes_on(qtbot):
    worker, reports = Worker(), []
    worker.reported.connect(reports.append)
    for job in (lambda: 1 / 0), (lambda: 42):
        worker.call(job)
        worker.finish()
    worker.stop()
    assert isinstance(reports[0].error, ZeroDivisionError) and reports[-1].value == 42


@pytest.mark.skipif(sys.platform != "linux", reason="sets the threads' usual stack by ulimit")
def test_a_job_can_recurse_deeply_where_threads_have_small_stacks():
    program = """if True:
        import json, sys
        from explorer.ui.engine.worker import Worker
        sys.setrecursionlimit(10_000)
        worker = Worker()
        worker.call(lambda: print(len(json.loads("[" * 9000 + "]" * 9000))))
        worker.finish()
        worker.stop()
    """
    command = ["sh", "-c", 'ulimit -s 512 && exec "$0" -c "$1"', sys.executable, program]
    subprocess.run(command, check=True, capture_output=True)


def test_only_the_last_of_what_a_job_yields_in_its_quiet_time_is_reported(qtbot):
    worker, reports, yielded, go_on = Worker(quiet=3600), [], threading.Event(), threading.Event()

    def job():
        yield "early"
        yielded.set()
        go_on.wait()
        yield "last"

    worker.reported.connect(reports.append)
    worker.submit(job)
    yielded.wait()
    QApplication.processEvents()
    go_on.set()
    worker.finish()
    worker.stop()
    assert [(report.value, report.finished) for report in reports] == [("last", True)]
