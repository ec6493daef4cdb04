"""A homework and students' files for it, written as JSON."""

import json
from copy import deepcopy

STEPS = [
    {"text": "What will a larger α do?", "choices": ["arrive", "overshoot"], "answer": 1},
    {"text": "Read this."},
    {"text": "Try it.", "controls": ["alpha"], "locked": True, "goal": "status == diverged"},
    {"text": "What is the largest safe α?", "answer": 2, "tolerance": 0.05},
    {
        "text": "Separate the moons.",
        "data": {"builtin": "moons"},
        "settings": {"model": "svm", "sigma": 5},
        "controls": ["sigma", "C"],
        "locked": True,
        "goal": "accuracy > 0.95",
    },
]
MASTER = {
    "version": 2,
    "data": {"builtin": "line"},
    "settings": {"model": "linear", "optimizer": "gd", "alpha": 0.3},
    "lesson": {"title": "Too fast", "steps": STEPS},
}
RIGHT = [
    {"answer": 1},
    {},
    {"settings": {"alpha": 3}},
    {"answer": 2.04},
    {"settings": {"sigma": 0.3, "C": 10}},
]


def write(path, steps=None, name="Ada", master=MASTER):
    """Write the master, or with `steps`, a student's file."""
    scene = deepcopy(master) | ({} if steps is None else {"work": {"name": name, "steps": steps}})
    path.write_text(json.dumps(scene), "utf-8")
    return path
