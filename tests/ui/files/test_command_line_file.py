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


def test_a_word_among_a_chosen_column_s_numbers_opens_the_preview(tmp_path, monkeypatch):
    told, path = [], tmp_path / "pumps.csv"
    path.write_text("speed,heat,power\n1,2,3.5\n2,n.v.,5\n3,8,9.1\n4,1,2\n5,3,7\n")
    monkeypatch.setattr("explorer.cli.launch", lambda scene, **keywords: told.append(keywords))
    for flags in [], ["--x", "speed"], ["--missing", "n.v."]:
        assert main([str(path), *flags]) == 0
    assert ["pending" in each for each in told] == [True, False, False]
