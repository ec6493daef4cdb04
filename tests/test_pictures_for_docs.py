from PIL import Image

from tests.pictures_for_docs import make, recipes


def test_the_gallery_is_made_by_the_commands_that_it_prints(qapp, tmp_path, capsys):
    found = dict(recipes())
    assert {"polynomials.png", "grid.png", "contours.png", "sigma.gif"} <= {p.name for p in found}
    for picture, words in found.items():
        make(tmp_path / picture.name, words)
        with Image.open(tmp_path / picture.name) as made, Image.open(picture) as kept:
            assert made.size == kept.size
    assert not capsys.readouterr().err
