import threading
from pathlib import Path

import openpyxl
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from explorer.ui.files import importing
from explorer.ui.files.importing import Importer
from tests.driver import wait_until

FORMS = Path(__file__).parents[2] / "data" / "readers" / "forms"
WIDE = "id,<b>a</b>,b,c,kind\n1,1,2,3,p\n2,4,,6,q\n3,7,8,9,p\n4,1,1,1,q\nTotal,13,11,19,\n"


@pytest.fixture
def importer(qtbot):
    qtbot.addWidget(window := QWidget())
    importer = Importer(window)
    importer.seen = []
    importer.opened.connect(lambda *result: importer.seen.append(result))
    importer.failed.connect(importer.seen.append)
    yield importer
    importer.stop()


def settle(importer):
    wait_until(lambda: importer.idle)
    return importer.preview


def click(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton)


def test_a_clean_file_opens_with_no_questions(qtbot, importer):
    importer.open_file(FORMS / "excel-german.csv")
    assert settle(importer) is None
    [(table, settings)] = importer.seen
    assert (table.names, len(table), settings) == (("Größe", "Punkte"), 6, {})


def test_a_malformed_file_fails_with_its_line(qtbot, importer):
    importer.open_file(FORMS / "refuse-ragged.csv")
    assert settle(importer) is None
    assert "line 4" in importer.seen[0]


def test_the_preview_says_what_was_left_out_and_takes_other_columns(qtbot, importer):
    importer.open_text(WIDE)
    preview = settle(importer)
    assert preview.isVisible() and not importer.seen
    for words in "3 points, 3 columns in x", "1 row left out: a chosen", "left out as the total":
        assert words in preview.summary.text()
    qtbot.keyClick(preview.y_box, Qt.Key.Key_Up)
    preview.x_list.setCurrentRow(2)
    qtbot.keyClick(preview.x_list, Qt.Key.Key_Space)
    assert "4 points, 2 columns in x." in preview.summary.text()
    click(qtbot, preview.open_button)
    assert importer.seen[0][1] == {"x": ("<b>a</b>", "kind"), "y": "c"}
    assert importer.preview is None


def test_a_typo_blocks_opening_until_its_column_is_left_out(qtbot, importer):
    importer.open_text("<b>a</b>,b,c\n1,2,3\n<i>,5,6\n7,8,9")
    preview = settle(importer)
    assert "line 3, '<i>'" in preview.problem.text() and not preview.open_button.isEnabled()
    showing = [label for label in preview.findChildren(QLabel) if "<" in label.text()]
    assert [label.textFormat() for label in showing] == [Qt.TextFormat.PlainText]
    preview.x_list.setCurrentRow(0)
    qtbot.keyClick(preview.x_list, Qt.Key.Key_Space)
    assert preview.open_button.isEnabled()


def test_a_word_among_numbers_points_to_the_box_for_gaps(qtbot, importer):
    importer.open_text("a,b\n1,2\nn.v.,5\n7,8\n3,4")
    preview = settle(importer)
    assert preview.missing.accessibleName() in preview.problem.text()
    assert preview.focusWidget() is preview.y_box and preview.open_button.isDefault()
    qtbot.keyClicks(preview.missing, "n.v.")
    qtbot.keyClick(preview.missing, Qt.Key.Key_Return)
    assert settle(importer).open_button.isEnabled() and preview.problem.isHidden()


def test_an_ambiguous_mark_is_settled_in_the_preview(qtbot, importer):
    importer.open_text("x;y\n1;1.250\n2;2.500")
    preview = settle(importer)
    assert "1.25 or 1250?" in preview.problem.text() and not preview.open_button.isEnabled()
    qtbot.keyClick(preview.options["decimal"], Qt.Key.Key_Down)
    settle(importer)
    assert preview.view.model().index(0, 1).data() == "1.25"
    click(qtbot, preview.open_button)
    assert importer.seen[0][0].columns[1].values.tolist() == [1.25, 2.5]


def test_another_sheet_can_be_chosen_after_one_that_fails(qtbot, importer, tmp_path):
    book = openpyxl.Workbook()
    for row in range(3):
        book.active.append([row, 2 * row])
    book.create_sheet("blank")
    book.save(tmp_path / "book.xlsx")
    importer.open_file(tmp_path / "book.xlsx")
    preview = settle(importer)
    for key, usable in (Qt.Key.Key_Down, False), (Qt.Key.Key_Up, True):
        qtbot.keyClick(preview.options["sheet"], key)
        settle(importer)
        assert preview.open_button.isEnabled() is usable
        assert ("empty" in preview.problem.text()) is not usable


def test_escape_opens_nothing(qtbot, importer):
    importer.open_text(WIDE)
    qtbot.keyClick(settle(importer), Qt.Key.Key_Escape)
    assert importer.preview is None and not importer.seen


def test_a_long_reading_shows_progress_and_can_be_cancelled(qtbot, importer, monkeypatch):
    ended = threading.Event()

    def endless(text, options, progress):
        try:
            while not ended.wait(0.001):
                progress(0.4)
        finally:
            ended.set()

    monkeypatch.setattr(importing, "inspect_text", endless)
    importer.open_text("")
    qtbot.waitUntil(lambda: importer.progress.isVisible() and importer.progress.value() == 40)
    click(qtbot, importer.progress.findChild(QPushButton))
    assert ended.is_set() and importer.idle and not importer.seen


def test_the_newest_file_wins(qtbot, importer):
    importer.open_text("1,2\n" * 50_000)
    importer.open_text("1,2\n3,4")
    settle(importer)
    assert [len(table) for table, _ in importer.seen] == [2]


def test_the_preview_asks_for_y_and_for_the_order_of_dates(qtbot, importer):
    importer.open_text(
        "day,level,name\n" + "".join(f"0{n}/01/2024,{n},n{n}\n" for n in range(2, 8))
    )
    preview = settle(importer)
    assert "could be 'level'" in preview.problem.text() and not preview.open_button.isEnabled()
    qtbot.keyClicks(preview.y_box, "level")
    assert preview.problem.text().endswith("2024-01-02 or 2024-02-01?")
    qtbot.keyClick(preview.options["day_first"], Qt.Key.Key_Down)
    click(qtbot, settle(importer).open_button)
    [(table, settings)] = importer.seen
    assert (table.columns[0].values[:2].tolist(), settings) == ([19724, 19725], {"y": "level"})


def test_the_preview_takes_a_gap_mark_and_makes_a_number_a_category(qtbot, importer):
    importer.open_text("id,class,x,y\n1,1,2,3\n2,2,4,6\n3,3,8,9\n4,-9,1,1\n")
    preview = settle(importer)
    role = Qt.ItemDataRole.AccessibleDescriptionRole
    assert preview.x_list.item(0).data(role) == "left out: row numbers"
    qtbot.keyClicks(preview.missing, "-9")
    qtbot.keyClick(preview.missing, Qt.Key.Key_Return)
    assert settle(importer) is preview and not importer.seen
    qtbot.keyClick(preview.x_list, Qt.Key.Key_Down)
    qtbot.keyClick(preview.role_box, Qt.Key.Key_Down)
    assert preview.x_list.item(1).data(role) == "category"
    click(qtbot, preview.open_button)
    assert importer.seen[0][0].columns[1].labels == ("1", "2", "3")


def test_a_chosen_role_is_kept_when_the_file_is_read_again(qtbot, importer):
    importer.open_text("id,class,x,y\n1,1,2,3\n2,2,4,6\n3,3,8,9\n4,-9,1,1\n")
    preview = settle(importer)
    qtbot.keyClick(preview.x_list, Qt.Key.Key_Down)
    qtbot.keyClick(preview.role_box, Qt.Key.Key_Down)
    qtbot.keyClicks(preview.missing, "-9")
    qtbot.keyClick(preview.missing, Qt.Key.Key_Return)
    click(qtbot, settle(importer).open_button)
    assert importer.seen[0][0].columns[1].labels == ("1", "2", "3")
