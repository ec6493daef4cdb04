"""The menu that recalls, renames, removes and compares the scene's pins."""

from functools import partial

from PySide6.QtWidgets import QInputDialog, QMenu

from explorer.errors import ExplorerError
from explorer.scene import pins
from explorer.scene.comparison import COMPARE, PINS, side_by_side
from explorer.ui.document import Document
from explorer.ui.widgets import menu_text


def fill_pins_menu(menu: QMenu, document: Document) -> None:
    menu.clear()
    for old in menu.findChildren(QMenu):
        old.deleteLater()
    for index, pin in enumerate(document.scene.pins):
        entries = menu.addMenu(menu_text(pin.label))
        entries.addAction("Recall its settings", partial(_recall, document, index, False))
        if pin.table is not document.scene.table:
            entries.addAction("Recall its points too", partial(_recall, document, index, True))
        entries.addAction("Rename…", partial(_ask_for_name, menu, document, index))
        entries.addAction("Unpin", partial(_unpin, document, index))
    menu.addSeparator()
    menu.addAction("Compare side by side", partial(_compare, document))


def _recall(document: Document, index: int, with_points: bool) -> None:
    document.switch(pins.recalled(document.scene, index, with_points), "recall a pin")


def _unpin(document: Document, index: int) -> None:
    document.edit(pins.unpinned(document.scene, index), "unpin")


def _compare(document: Document) -> None:
    scene = side_by_side(document.scene.with_settings({COMPARE.name: (PINS,)}))
    document.switch(scene, "compare the pins")


def _ask_for_name(menu: QMenu, document: Document, index: int) -> None:
    dialog = QInputDialog(menu.parentWidget())
    dialog.setWindowTitle("Rename the pin")
    dialog.setLabelText("Name")
    dialog.setTextValue(document.scene.pins[index].label)
    dialog.setOkButtonText("Rename")

    def rename(label: str) -> None:
        try:
            document.edit(pins.renamed(document.scene, index, label), "rename a pin")
        except ExplorerError as error:
            dialog.setLabelText(str(error))
            dialog.open()
        else:
            dialog.deleteLater()

    dialog.textValueSelected.connect(rename)
    dialog.rejected.connect(dialog.deleteLater)
    dialog.open()
