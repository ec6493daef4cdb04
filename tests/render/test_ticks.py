import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.notation import SUPERSCRIPTS
from explorer.plots.figure import Axis
from explorer.render.ticks import DIGIT_WIDTH, ticks

PLAIN = {raised: plain for plain, raised in SUPERSCRIPTS.items()} | {ord("−"): "-", ord(","): None}


def read(label):
    label = re.sub(r"^(−?)10(?=[⁰¹²³⁴⁵⁶⁷⁸⁹⁻])", r"\g<1>1×10", label)
    return float(label.replace("×10", "e").translate(PLAIN))


@given(st.floats(-1e3, 1e3), st.integers(-12, 12), st.integers(0, 9), st.integers(200, 1500))
def test_every_label_is_its_ticks_true_value_and_has_room(middle, power, zoom, length):
    low, span = middle * 10.0**power, 10.0 ** (power + 3 - zoom)
    found = ticks(Axis(limits=(low, low + span)), length)
    assert found
    for value, label in found:
        assert read(label) == pytest.approx(value, abs=span * 1e-4, rel=0)
        assert len(label) * DIGIT_WIDTH * (len(found) - 1) <= length


def test_far_off_values_are_written_out_in_full():
    labels = [label for _, label in ticks(Axis(limits=(1e9, 1e9 + 5)), 900)]
    assert labels[:2] == ["1,000,000,000", "1,000,000,001"]


def test_years_have_no_comma_and_steps_no_fraction():
    assert ticks(Axis(limits=(1999, 2021)), 400)[0][1] == "2000"
    assert [label for _, label in ticks(Axis(limits=(-0.1, 1.1), whole=True), 600)] == ["0", "1"]


def test_a_logarithmic_axis_is_ticked_at_powers_of_ten():
    found = ticks(Axis(limits=(5e-4, 2e3), log=True), 600)
    assert [value for value, _ in found] == pytest.approx([10.0**power for power in range(-3, 4)])
