"""The built-in lessons: scene files, named in teaching order."""

from importlib.resources import files
from importlib.resources.abc import Traversable

from explorer.scene.formats import scene_file
from explorer.scene.scene import Scene


def _files() -> dict[str, Traversable]:
    """`03-too-large-a-step.mlscene` is the lesson `too-large-a-step`."""
    found = sorted((files("explorer.resources") / "lessons").iterdir(), key=lambda each: each.name)
    return {each.name.removesuffix(".mlscene").partition("-")[2]: each for each in found}


def lesson_names() -> list[str]:
    return list(_files())


def load_lesson(name: str) -> Scene:
    return scene_file.loads(_files()[name].read_bytes())
