"""Builds problems from arrays, for the models that minimise a cost J(θ)."""

import numpy as np

from explorer.data.dataset import NO_DATA, Dataset
from explorer.models.catalogue import MODEL_SETTINGS
from explorer.models.fitting import finish
from explorer.models.model import Problem
from explorer.models.settings import parse_settings


def problem(X=None, y=None, model="linear", previous=None, **settings):
    data = NO_DATA
    if X is not None:
        X, y, classes = np.reshape(X, (len(y), -1)).astype(float), np.asarray(y), ()
        if model == "logistic":
            labels, y = np.unique(y, return_inverse=True)
            classes = tuple(labels.tolist())
        features = tuple(f"x{index + 1}" for index in range(X.shape[1]))
        y, colours = y if classes else y.astype(float), tuple(range(len(classes)))
        data = Dataset(X, y, features, np.arange(len(y)), "y", classes, colours)
    given = {name.rstrip("_"): value for name, value in settings.items()}
    return Problem(data, parse_settings({"model": model, **given}, MODEL_SETTINGS), previous, True)


def fit(*args, **settings):
    return finish(problem(*args, **settings))


def noisy_line(m=22, n=1, seed=0):
    """Points near a line, with features that are neither scaled nor centred."""
    random = np.random.default_rng(seed)
    X = random.uniform(-1.5, 3, (m, n))
    return X, 1 + X.sum(axis=1) + random.normal(0, 0.4, m)


def overlapping(m=80, n=2, classes=2, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(m) % classes
    return random.normal(size=(m, n)) + 0.5 * random.normal(size=(classes, n))[y] + 1, y
