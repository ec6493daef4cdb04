"""Makes the manual's pictures from the commands that the manual prints.

    python -m tests.pictures_for_docs

A picture in docs/images is made by the `ml-explorer export` command, on any page, whose output has
the picture's name. The manual shows a PNG where the command writes a PDF or an SVG.
"""

import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from explorer.cli import main

DOCS = Path(__file__).parent.parent / "docs"
COMMAND = re.compile(r"^    ml-explorer (export .*)$", re.MULTILINE)
PICTURE = re.compile(r"!\[.*?\]\((images/.*?)\)")
# A figure is shown at 1.5 times its printed size, up to a width in pixels.
DPI, WIDEST = 144, 1000


def recipes() -> Iterator[tuple[Path, list[str]]]:
    """Each picture that has a command on its page, with that command's words before -o."""
    for page in sorted(DOCS.glob("*.md")):
        text = page.read_text("utf-8").replace("\\\n", "")
        commands = [shlex.split(line) for line in COMMAND.findall(text)]
        for picture in (DOCS / name for name in PICTURE.findall(text)):
            endings = [".gif"] if picture.suffix == ".gif" else [".png", ".pdf", ".svg"]
            outputs = [["-o", picture.stem + ending] for ending in endings]
            yield from ((picture, words[:-2]) for words in commands if words[-2:] in outputs)


def make(picture: Path, words: list[str]) -> None:
    still = picture.suffix == ".png"
    if main([*words, *(["--dpi", str(DPI)] if still else []), "-o", str(picture)]):
        raise SystemExit(f"{picture.name} could not be made.")
    if still:
        image = Image.open(picture).convert("RGB")
        image.thumbnail((WIDEST, WIDEST), Image.Resampling.LANCZOS)
        image.save(picture, optimize=True)


if __name__ == "__main__":
    for picture, words in recipes():
        make(picture, words)
        print(f"{picture.name}: {picture.stat().st_size // 1000} kB")
