"""Makes every picture in the manual from the app itself.

    python -m tests.pictures_for_docs

A figure is made by the `ml-explorer export` command, on the same page, whose output has the
picture's name. The manual shows a PNG where the command writes a PDF or an SVG. A screenshot is
taken while the window is driven through the steps that its page describes.
"""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image, ImageQt
from PySide6.QtCore import Qt
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from explorer.cli import main
from explorer.scene.sources import open_source
from tests.driver import Driver, wait_until
from tests.manual import DOCS, PAGES, commands

IMAGES = DOCS / "images"
PICTURE = re.compile(r"!\[.*?\]\((.*?)\)")
# A figure is shown at 1.5 times its printed size, up to a width in pixels.
DPI, WIDEST = 144, 1000


def recipes() -> Iterator[tuple[Path, list[str]]]:
    """Each picture that has a command on its page, with that command's words before -o."""
    for page in PAGES:
        exports = [words for words in commands(page) if words[:1] == ["export"]]
        for picture in (page.parent / name for name in PICTURE.findall(page.read_text("utf-8"))):
            endings = [".gif"] if picture.suffix == ".gif" else [".png", ".pdf", ".svg"]
            outputs = [picture.stem + ending for ending in endings]
            yield from ((picture, each[:-2]) for each in exports if Path(each[-1]).name in outputs)


def make(picture: Path, words: list[str]) -> None:
    still = picture.suffix == ".png"
    if main([*words, *(["--dpi", str(DPI)] if still else []), "-o", str(picture)]):
        raise SystemExit(f"{picture.name} could not be made.")
    if still:
        image = Image.open(picture).convert("RGB")
        image.thumbnail((WIDEST, WIDEST), Image.Resampling.LANCZOS)
        image.save(picture, optimize=True)


def tutorial(app: Driver) -> Iterator[tuple[str, QWidget]]:
    """Follow the tutorial, and pause at each of its pictures."""
    window = app.window
    yield "window.webp", window
    app.click(-1, 3.5).press(window.toolbar.undo).type("alpha", "0.9")
    yield "diverged.webp", window
    window.files.generate("moons")
    app.canvas.setFocus()
    yield "moons.webp", window
    window.reveal_data()
    app.rest().type("holdout", "0.3").type("sigma", "0.05")
    window.panel.findChild(QScrollArea).verticalScrollBar().setValue(0)
    yield "overfitting.webp", window
    app.type("sigma", "auto").canvas.show_plot("compare")
    yield "side-by-side.webp", window


def own_data(app: Driver) -> Iterator[tuple[str, QWidget]]:
    files = app.window.files
    files.open_path(DOCS / "examples" / "rents.csv")
    wait_until(lambda: files.importer.preview)
    preview = files.importer.preview
    yield "preview.webp", preview
    preview.x_list.item(3).setCheckState(Qt.CheckState.Unchecked)
    preview.open_button.click()
    yield "rents.webp", app.window


def teaching(app: Driver) -> Iterator[tuple[str, QWidget]]:
    app.window.files.open_scene(open_source("line-by-hand"), "a lesson")
    app.rest().window.document.go_to_step(2)
    yield "lesson.webp", app.window
    app.window.edit_steps()
    yield "step-editor.webp", app.window


def screenshots() -> Iterator[tuple[str, Image.Image]]:
    for walk in tutorial, own_data, teaching:
        with TemporaryDirectory() as folder:
            app = Driver(open_source(None), Path(folder), instant=False).rest()
            for name, widget in walk(app):
                app.rest().window.toast.hide()
                QApplication.processEvents()
                yield name, ImageQt.fromqpixmap(widget.grab())
            app.close()


if __name__ == "__main__":
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    QApplication().setStyle("Fusion")
    QCursor.setPos(800, 20)  # where it highlights no button
    for name, image in screenshots():
        image.save(IMAGES / name, lossless=True)
    for picture, words in recipes():
        make(picture, words)
    for picture in sorted(IMAGES.iterdir()):
        print(f"{picture.name}: {picture.stat().st_size // 1000} kB")
