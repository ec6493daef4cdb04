"""Categories and dates on the canvas and in the other plots, and the residuals."""

from dataclasses import replace

import numpy as np
import pytest

from explorer.errors import DataError
from explorer.models.catalogue import MODELS
from explorer.models.fitting import fit_table
from explorer.plots.canvas import fading, strokes
from explorer.plots.canvas.overlays import reference_curves
from explorer.plots.canvas.position import point_at
from explorer.plots.canvas.slice import lay_out
from explorer.plots.catalogue import PLOTS
from explorer.plots.compose import compose
from explorer.plots.figure import Image, Line, Points
from explorer.plots.frame import Focus
from explorer.scene import edits
from tests.drawn import frame_of, labelled, rows_shown
from tests.mixed import insurance, table_from

FRAME = insurance()
TABLE, CANVAS = table_from(FRAME), PLOTS["canvas"]
EVERYTHING = "age,smoker,region,day"


def dots(figure):
    return [mark for mark in figure.marks if isinstance(mark, Points) and mark.rows is not None]


def test_a_number_and_a_category_give_a_line_for_each_value_in_its_points_colour():
    exact = FRAME.assign(charges=100 + FRAME.age + 500 * (FRAME.smoker == "yes"))
    figure = CANVAS.draw(frame_of(table_from(exact), "linear", x="age,smoker"))
    lines = {mark.colour: mark for mark in figure.marks if isinstance(mark, Line)}
    assert [mark.label for mark in dots(figure)] == ["smoker = no", "smoker = yes"]
    for mark, start in zip(dots(figure), (100, 600), strict=True):
        np.testing.assert_allclose(mark.y, start + mark.x)
        np.testing.assert_allclose(lines[mark.colour].y, start + lines[mark.colour].x)


def test_a_category_is_a_menu_and_never_an_axis():
    hints = CANVAS.hints(frame_of(TABLE, "linear", x=EVERYTHING, across="smoker=yes"))
    assert list(hints["across"].options) == ["age", "day"] and not hints["slice"].spans
    assert hints["slice"].menus[2] == ("region", ("(average)", "north", "south", "west"))


def test_the_slice_and_the_readout_take_and_show_dates_and_categories():
    frame = frame_of(
        TABLE, "linear", x=EVERYTHING, across="day", up="charges", slice="30,yes,west,2020-01-01"
    )
    figure = CANVAS.draw(replace(frame, focus=Focus(at=(19_733.2, 600))))
    assert figure.x.dates and figure.readout == "2024-01-11   smoker = yes   h = 690"
    with pytest.raises(DataError, match="No training row has region = 'east'"):
        point_at(frame.fit.data, (30.0, "yes", "east", 0.0))


def test_an_added_point_has_the_slices_categories_and_a_whole_day():
    frame = frame_of(TABLE, "linear", x=EVERYTHING, slice="0,yes,south,0")
    place = np.array([40.0]), np.array([19_733.4])
    table = strokes.add(frame.scene, frame, lay_out(frame), *place, strokes.PointKind()).table
    cells = [column.plain_texts(np.array([60]))[0] for column in table.columns]
    assert cells[:4] == ["40", "yes", "south", "2024-01-11"]
    assert float(cells[4]) == pytest.approx(660)


def test_categories_alone_show_the_mean_of_each_value():
    figure = CANVAS.draw(frame_of(TABLE, "linear", x="region"))
    assert [name for _, name in figure.x.ticks] == ["north", "south", "west"]
    assert labelled(figure, "h")[::2, 1] == pytest.approx(FRAME.groupby("region").charges.mean())
    assert (rows_shown(figure)[:, 0].round() == FRAME.region.astype("category").cat.codes).all()


def test_categories_alone_colour_each_cell_by_its_class():
    classes = np.where((FRAME.smoker == "yes") ^ (FRAME.region == "west"), "b", "a")
    frame = frame_of(table_from(FRAME.assign(charges=classes)), "svm", x="region,smoker", C=100)
    (image,) = (mark for mark in CANVAS.draw(frame).marks if isinstance(mark, Image))
    assert image.pixels.tolist() == [[0, 0, 1], [1, 1, 0]]


@pytest.mark.parametrize("model", ["logistic", "svm"])
def test_no_strong_point_lies_on_the_wrong_side(model):
    frame = frame_of(
        TABLE, model, y="smoker", x="age,day,charges,region", across="age", up="charges"
    )
    canvas, fit = lay_out(frame), frame.fit
    misplaced = fit.predict(fit.data.X) != fit.predict(canvas.points(*canvas.place(fit.data)))
    opacity = np.zeros(len(TABLE))
    for mark in dots(CANVAS.draw(frame)):
        opacity[mark.rows] = mark.opacity
    assert misplaced.any() and opacity.all() and opacity.max() == 1
    assert ((opacity == fading.OPACITIES[-1]) == misplaced).all()


def test_points_do_not_fade_where_the_canvas_shows_every_feature():
    assert {mark.opacity for mark in dots(CANVAS.draw(frame_of("moons")))} == {1}


def test_a_pin_with_other_indicators_is_drawn_on_the_same_slice():
    given = {"y": "smoker", "x": "region,day,charges", "slice": "west,0,0"}
    frame = frame_of(TABLE, "svm", **given)
    pinned = frame_of(TABLE, "logistic", **given, **{"lambda": 1}).fit
    line = reference_curves._reference_line(pinned, lay_out(frame), 10_000, pinned)
    x, y = line.x[np.isfinite(line.x)], line.y[np.isfinite(line.x)]
    assert len(x) and abs(pinned.scores(np.c_[0 * x, 0 * x + 1, x, y])).max() < 1e-3


def test_theta_is_labelled_by_value():
    figure = PLOTS["theta"].draw(frame_of(TABLE, "linear", x="age,smoker", degree=2))
    names = [name for _, name in figure.x.ticks]
    assert names == ["θ₀", "age", "smoker = yes", "age²", "age × smoker = yes"]


@pytest.mark.parametrize("model", ["linear", "svr"])
def test_residuals_are_y_less_h(model):
    frame = frame_of(TABLE, model, x="age,day,region", holdout=0.2)
    h = np.empty(len(TABLE))
    for part in frame.fit.data, frame.fit.data.test:
        h[part.rows] = frame.fit.predict(part.X)
    np.testing.assert_allclose(
        rows_shown(PLOTS["residuals"].draw(frame)), np.c_[h, FRAME.charges - h], atol=1e-6
    )
    against = replace(frame, scene=frame.scene.with_settings({"against": "age"}))
    np.testing.assert_allclose(rows_shown(PLOTS["residuals"].draw(against))[:, 0], FRAME.age)


@pytest.mark.parametrize("x", ["region", "age,region", "day,region", "age,day,region"])
@pytest.mark.parametrize("model", [name for name, model in MODELS.items() if model.has_data])
def test_every_plot_draws_mixed_columns_or_says_why_not(model, x):
    y = "charges" if MODELS[model].task.value == "numbers" else "smoker"
    frame = frame_of(TABLE, model, x=x, y=y, holdout=0.2)
    frame = replace(
        frame, result=fit_table(TABLE, frame.scene.fit_settings), focus=Focus(at=(0.5, 0.5))
    )
    for plot in PLOTS.values():
        if plot.suits(frame.scene.model) and (plot is CANVAS or not plot.study):
            plot.hints(frame)
            figure = compose(plot, frame)
            assert figure.marks or figure.notes or figure.notice, plot.name


def test_logistic_regression_has_a_curve_for_each_value():
    frame = frame_of(TABLE, "logistic", x="age,region", y="smoker")
    x, h = labelled(CANVAS.draw(frame), "region = west").T
    np.testing.assert_allclose(h, frame.fit.probabilities(np.c_[x, 0 * x, 0 * x + 1])[:, 1])


@pytest.mark.parametrize("x", ["region", "age,region", "age,day,region"])
def test_a_fit_from_before_a_value_was_erased_is_still_drawn(x):
    frame = frame_of(TABLE, "linear", x=x)
    scene = edits.remove_rows(frame.scene, np.flatnonzero(FRAME.region == "south"))
    before, after = (rows_shown(CANVAS.draw(each)) for each in (frame, replace(frame, scene=scene)))
    np.testing.assert_array_equal(before, after)
