from explorer.models.fitting import fit_table
from explorer.models.settings import Settings
from explorer.plots.selection.pinned import colour_of
from explorer.scene.pins import MOST_PINS, pinned
from explorer.scene.sources import open_source


def pin(scene, **changes):
    scene = scene.with_settings(changes)
    return pinned(scene, fit_table(scene.table, scene.fit_settings))


def test_a_pins_label_tells_lasso_from_ridge_and_reads_as_words():
    lasso = pin(open_source("curve", Settings({"lambda": 2.0})), penalty="l1")
    assert lasso.pins[0].label == "Linear, degree 1, λ = 2, penalty l1"
    both = pin(pin(open_source("patients")), class_weight="balanced")
    assert both.pins[1].label.endswith(", class weights balanced")


def test_no_pin_has_the_colour_of_a_categorys_line(tmp_path):
    path = tmp_path / "wards.csv"
    path.write_text(
        "age,ward,bill\n" + "".join(f"{n},{'ABCD'[n % 4]},{n / 3}\n" for n in range(40))
    )
    scene = open_source(str(path))
    data = fit_table(scene.table, scene.fit_settings).data
    assert not {colour_of(index, data) for index in range(MOST_PINS)} & {0, 1, 2, 3}
