"""Times moving the threshold against a frame, and the metrics against scikit-learn's."""

from itertools import cycle

import numpy as np
from sklearn import metrics

from explorer.data.builtin import load
from explorer.models.evaluation.metrics import Assessment, Scored
from explorer.models.fitting import fit_table
from explorer.models.settings import Settings
from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.plot import Frame
from explorer.scene.scene import Scene
from explorer.ui.engine.figure_jobs import describe
from tests.benchmarks.measure import Row, seconds

FRAME = 1 / 60


def threshold_rows(model, m):
    scene = Scene(load("patients", m), Settings({"model": model, "holdout": 0.2}))
    fit, thresholds = fit_table(scene.table, scene.fit_settings), cycle(np.linspace(0.1, 0.9, 50))

    def move():
        moved = scene.with_settings({"threshold": float(next(thresholds))})
        frame = Frame(moved, fit.with_decision(moved.settings))
        describe(frame)
        return [compose(PLOTS[name], frame) for name in ("canvas", "roc", "predicted")]

    move()
    yield Row(
        f"threshold to three figures and the panel: {model}, m = {m:,}", seconds(move), FRAME, 1
    )


def metrics_row(m):
    random = np.random.default_rng(0)
    y = random.integers(2, size=m)
    scores = y + random.normal(size=m)
    predicted = (scores > 0).astype(int)

    def theirs():
        metrics.confusion_matrix(y, predicted)
        metrics.precision_recall_fscore_support(y, predicted, average="binary")
        metrics.roc_auc_score(y, scores)

    ours = seconds(lambda: Assessment(Scored(y, scores[:, None]), predicted, 1).results())
    return Row(f"the five metrics, m = {m:,}", ours, seconds(theirs), 2)


def run(quick):
    for model, m in ("logistic", 400), ("logistic", 100_000), ("svm", 400), ("svm", 10_000):
        yield from threshold_rows(model, m)
    for m in (400, 100_000) if quick else (400, 100_000, 1_000_000):
        yield metrics_row(m)
