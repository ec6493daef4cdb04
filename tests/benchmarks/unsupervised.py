"""k-means and kernel PCA against scikit-learn's, and the kernel plots against a 30 Hz frame."""

import tracemalloc
from dataclasses import replace
from functools import partial
from time import perf_counter

import numpy as np
from PySide6.QtWidgets import QApplication
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_circles
from sklearn.decomposition import KernelPCA
from threadpoolctl import threadpool_limits

from explorer.data.table import drawing
from explorer.models.fitting import finish, make_problem
from explorer.models.kmeans import STARTS
from explorer.models.settings import Settings
from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.plot import Frame
from explorer.render.view import FigureView
from explorer.scene.scene import Scene
from tests.benchmarks.measure import Row, seconds
from tests.unlabelled import fit_points

FRAME = 1 / 30
KERNELS = {
    "Gaussian, σ = 1": ({"sigma": 1.0}, {"kernel": "rbf", "gamma": 0.5}),
    "Gaussian, σ = 0.25": ({"sigma": 0.25}, {"kernel": "rbf", "gamma": 8}),
    "linear": ({"kernel": "linear"}, {"kernel": "linear"}),
    "polynomial": ({"kernel": "polynomial", "power": 3}, {"kernel": "poly", "gamma": 1}),
    "sigmoid": ({"kernel": "sigmoid"}, {"kernel": "sigmoid", "gamma": 1, "coef0": 0}),
}


def rings(m):
    return 2 * make_circles(m, noise=0.08, factor=0.4, random_state=1)[0]


def kmeans_rows(quick):
    sizes = [(300, 2, 3), (5000, 2, 5), (5000, 20, 10)]
    for m, n, k in sizes if quick else [*sizes, (200_000, 2, 5), (50_000, 10, 8), (5000, 200, 10)]:
        X, _ = make_blobs(m, n, centers=k, cluster_std=2.5, random_state=m + n)
        ours = partial(fit_points, X, "kmeans", clusters=k)
        # The same number of starts as ours, each run until no point changes cluster.
        rival = partial(KMeans(k, n_init=STARTS, tol=0, random_state=0).fit, X)
        assert ours().results()["cost"] <= 1.01 * rival().inertia_ / m
        yield Row(f"k-means, m = {m:,}, n = {n}, k = {k}", seconds(ours), seconds(rival), 2)


def kernel_pca_rows(quick):
    X = rings(5000)
    for title, (settings, theirs) in list(KERNELS.items())[: 1 if quick else None]:
        ours, rival = partial(fit_points, X, "kernel-pca", **settings), KernelPCA(2, **theirs)
        times = seconds(ours, 1), seconds(partial(rival.fit, X), 1)
        np.testing.assert_allclose(ours().eigenvalues, rival.eigenvalues_, rtol=1e-8)
        yield Row(f"kernel PCA, m = 5,000, {title}", *times, 2)
    for title, (settings, _) in KERNELS.items():
        ours = partial(fit_points, rings(500), "kernel-pca", watched=True, **settings)
        yield Row(f"kernel PCA in a 30 Hz frame, m = 500, {title}", seconds(ours, 0.2), FRAME, 1)
    if not quick:
        tracemalloc.start()
        fit_points(rings(20_000), "kernel-pca")
        peak = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        yield Row("kernel PCA, most memory allocated, m = 20,000", peak, 1000, 1, "MB")


def drag_rows():
    """The work of one frame: refit after a point has moved, then draw and paint both plots."""
    QApplication.instance() or QApplication(["benchmark", "-platform", "offscreen"])
    X, classes = make_circles(500, noise=0.12, factor=0.4, random_state=1)
    cases = {title: settings for title, (settings, _) in KERNELS.items()}
    cases |= {"typed": {"kernel": "exp(-dist)"}, "Gaussian, map = bowl": {"lift_map": "bowl"}}
    for title, settings in cases.items():
        views, fit, times = {name: FigureView() for name in ("lift", "gram")}, None, []
        for _ in range(20):
            X[0] += 0.005
            table = drawing("rings", *(2 * X.T), classes)
            scene, start = Scene(table, Settings({"model": "svm", **settings})), perf_counter()
            fit = finish(replace(make_problem(table, scene.fit_settings), previous=fit))
            for name, view in views.items():
                view.resize(340, 280)
                frame = Frame(scene, fit, viewport=view.plot_viewport())
                view.show_figure(compose(PLOTS[name], frame))
                view.grab()
            times.append(perf_counter() - start)
        yield Row(f"refit, lift and gram, m = 500, {title}", np.median(times), FRAME, 1)


def run(quick):
    with threadpool_limits(1):  # the window leaves a core free for painting
        yield from drag_rows()
    yield from kmeans_rows(quick)
    yield from kernel_pca_rows(quick)
