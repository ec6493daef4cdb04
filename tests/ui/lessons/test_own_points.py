from explorer.scene.formats import scene_file


def test_points_drawn_in_a_step_survive_going_back_and_quitting(drive, tmp_path):
    app = drive("your-own-points")
    app.window.lessons.go_to(2)
    drawn = len(app.rest().click(0.5, 0.5).click(-1, 1).scene.table)
    app.window.lessons.go_to(1)
    assert len(app.rest().scene.table) != drawn
    app.window.close()
    drafts = [scene_file.load(path) for path in (tmp_path / "unsaved").glob("*.mlscene")]
    assert drawn in [len(draft.table) for draft in drafts]
