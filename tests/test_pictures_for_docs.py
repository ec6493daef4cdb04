from PIL import Image

from tests.manual import DOCS
from tests.pictures_for_docs import make, recipes, tutorial


def test_the_gallery_is_made_by_the_commands_that_it_prints(qapp, tmp_path, capsys):
    found = dict(recipes())
    assert {"polynomials.png", "grid.png", "contours.png", "sigma.gif"} <= {p.name for p in found}
    for picture, words in found.items():
        make(tmp_path / picture.name, words)
        with Image.open(tmp_path / picture.name) as made, Image.open(picture) as kept:
            assert made.size == kept.size
    assert not capsys.readouterr().err


def test_the_tutorial_states_the_results_that_its_steps_give(drive):
    app, text = drive(), (DOCS / "tutorial.md").read_text("utf-8")
    results = {name: app.result for name, _ in tutorial(app)}
    diverged, overfitted = results["diverged.webp"], results["overfitting.webp"]
    chosen = results["side-by-side.webp"]
    assert diverged["status"] == "diverged" and diverged["message"].endswith("Use α = 0.2.")
    assert f"training points is {overfitted['accuracy']:.0%}" in text
    assert f"fallen to {overfitted['test_accuracy']:.1%}" in text
    assert f"chooses σ = {chosen['settings']['sigma']}," in text
    assert f"rises to {chosen['test_accuracy']:.1%}" in text
