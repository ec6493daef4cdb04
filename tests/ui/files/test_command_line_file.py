from PySide6.QtCore import Qt

from explorer.cli import main


def test_a_title_survives_the_question_of_which_column_is_y(drive, qtbot, tmp_path, monkeypatch):
    told, path = {}, tmp_path / "sales.csv"
    path.write_text("price,sales,day\n" + "".join(f"{n},{n * n},2024-01-1{n}\n" for n in range(9)))
    monkeypatch.setattr("explorer.cli.launch", lambda scene, **keywords: told.update(keywords))
    assert main([str(path), "--title", "Sales"]) == 0
    app = drive()
    files = app.window.files
    files.ask_about(told["pending"])
    qtbot.waitUntil(lambda: files.importer.preview is not None)
    qtbot.keyClicks(files.importer.preview.y_box, "sales")
    qtbot.mouseClick(files.importer.preview.open_button, Qt.MouseButton.LeftButton)
    assert app.rest().result["settings"]["y"] == "sales"
    assert app.window.cards[0].figure.title == "Sales"
