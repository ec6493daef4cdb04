"""What the window says or restores when it opens."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QSettings

from explorer.ui.files.autosave import is_shelved

if TYPE_CHECKING:
    from explorer.ui.window import Window

OFFER = "There is unsaved work from before. It stays under File > Recent."
WELCOME = (
    "Click to add a point, drag to move one. With a classifier, right-click for the next class."
)


def greet(window: "Window", memory: QSettings, resume: bool) -> None:
    """Restore unsaved work, or offer once to do so. At the first start, show a hint."""
    files, toast = window.files, window.toast

    def hide_welcome() -> None:
        if toast.label.text() == WELCOME:
            toast.hide()

    draft = next(iter(files.autosave.left_behind()), None)
    if draft and resume and not is_shelved(draft):
        files.recover(draft)
    elif draft and draft.stem != memory.value("offered"):
        memory.setValue("offered", draft.stem)
        toast.say(OFFER, "Open it", partial(files.recover, draft))
    elif not (memory.value("welcomed") or window.document.scene.lesson):
        toast.say(WELCOME, "Lessons", window.toolbar.lessons.trigger)
        # It lies over the timeline, and has done its job once the user has begun.
        window.document.history.indexChanged.connect(hide_welcome)
    memory.setValue("welcomed", True)
