import math

import numpy as np
import pytest
import ziamath
from hypothesis import given
from hypothesis import strategies as st

from explorer.errors import SettingError
from explorer.numerics.expressions.language import Language
from explorer.numerics.expressions.text import latex, plain, source

COST = Language("The cost", r"t[1-9]\d?", "t1, t2, …")
AT = {"t1": 3.0, "t2": 2.0}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2*3 - 4/8", 6.5),
        ("2^3^2", 512),
        ("-t1^2", -9),
        ("2^-1", 0.5),
        ("8/4/2 - 1 - 1", -1),
        ("t1**2", 9),
        ("(θ1 − 5)² + θ₂ × theta1", 10),
        ("t2⁻¹ + t2¹⁰", 1024.5),
        ("2t1 + 3(t2 + 1) + t1t2", 21),
        ("√4·t1 + √t1²", 9),
        ("cos(pi) + ln(e) + sin(π/2)", 1),
        ("1.5e2 + .5 + 1E-1", 150.6),
        ("min(t1, t2, 5) + max(t1, t2) + abs(-1)", 6),
    ],
)
def test_what_people_type_has_its_usual_meaning(text, value):
    assert COST.parse(text).evaluate(AT) == pytest.approx(value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "At its end"),
        ("t1 + * 2", "character 6: t1 + ▸* 2"),
        ("2*(t1 + 1", "never closes this bracket.\nAt character 3"),
        ("t1)", "not open"),
        ("x1 + 1", "cannot use 'x1'. It can use t1, t2"),
        ("exp t1", "must give exp 1 value"),
        ("min(t1)", "must give min 2 values"),
        ("1/2t1", "what is divided"),
        ("t1 2", "needs one of"),
        ("(1, 2)", "needs one of"),
        ("1e999", "too large"),
        ("1+" * 250 + "1", "limit is 500"),
        ("t1.real", "t1▸.real"),
        ("().__class__", "character 2"),
        ("__import__('os')", "cannot use '__import__'"),
        ("import os", "cannot use 'import'"),
        ("lambda: 1", "cannot use 'lambda'"),
        ("[t1][0]", "character 1"),
        ("t1;\n\nt2", "character 3"),
        ("(" * 240 + "1" + ")" * 240, "nested"),
        ("-" * 499 + "1", "nested"),
        ("2^" * 200 + "2", "nested"),
        ("√" * 499 + "1", "nested"),
    ],
)
def test_a_mistake_is_pointed_at_in_two_lines(text, said):
    with pytest.raises(SettingError) as refusal:
        COST.parse(text)
    assert said in str(refusal.value)
    assert len(str(refusal.value).splitlines()) <= 2


@given(st.text("t12+-*/^(),.e²√ minabs_'", max_size=20) | st.text(max_size=20))
def test_any_text_is_refused_or_gives_a_number(text):
    try:
        tree = COST.parse(text)
    except SettingError as refusal:
        assert str(refusal).startswith("The cost")
    else:
        assert tree.evaluate(dict.fromkeys(tree.variables, 1)).dtype == float


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("text", ["9^9^9^9", "1/0", "log(-t1)", "(-8)^0.5", "exp(1000*t1)"])
def test_arithmetic_with_no_answer_is_silent(text):
    assert not np.isfinite(COST.parse(text).evaluate(AT))


def test_the_longest_chain_has_a_second_derivative():
    tree = COST.parse("*".join(["t1"] * 166))
    assert tree.hessian(["t1"])[0][0].evaluate({"t1": 1}) == 166 * 165


def test_results_are_new_arrays_as_wide_as_the_variables():
    values = {"t1": np.arange(3.0), "t2": np.ones((2, 1))}
    for text, row in {"7": [7, 7, 7], "t1": [0, 1, 2], "t1^t2": [0, 1, 2]}.items():
        result = COST.parse(text).evaluate(values)
        assert result.tolist() == [row, row]
        assert result.flags.writeable and not np.shares_memory(result, values["t1"])


def test_whole_numbers_do_not_wrap_round():
    assert COST.parse("t1^t1").evaluate({"t1": np.array([50])}) == pytest.approx(50.0**50)


def test_a_language_can_add_functions():
    tree = Language("It", "dot", "dot", {"twice": 1}).parse("twice(dot) + 1")
    assert tree.variables == {"dot"}
    assert tree.evaluate({"dot": 4, "twice": lambda x: 2 * x}) == 9


@pytest.mark.parametrize("text", ["t1, max(t1, t2)", "(t1, max(t1, t2))", "(t1), (max(t1, t2))"])
def test_a_list_may_stand_in_brackets(text):
    assert COST.parse_list(text) == (COST.parse("t1"), COST.parse("max(t1, t2)"))


# Each is smooth wherever its parts are, and small enough for finite differences.
FORMS = ["({}+{})", "({}-{})", "{}*{}", "-{}", "({})/(2+sin({}))", "(2+cos({}))^tanh({})"]
FORMS += ["log(1+({})^2)", "sqrt(1+({})^2)", "exp(sin({}))", "tan(tanh({}))", "abs(sin({})-2)"]
FORMS += ["min(sin({}),3+sin({}))", "max(sin({}),3+sin({}))"]
smooth = st.recursive(
    st.sampled_from(["t1", "t2", "t1*t2", "0.7"]),
    lambda part: st.builds(str.format, st.sampled_from(FORMS), part, part),
    max_leaves=6,
)
coordinates = st.floats(-1, 1)


def slope(tree, at, name, h=1e-5):
    return (tree.evaluate(at | {name: at[name] + h}) - tree.evaluate(at | {name: at[name] - h})) / (
        2 * h
    )


@pytest.mark.parametrize("form", FORMS)
@given(smooth, coordinates, coordinates)
def test_derivatives_match_finite_differences(form, part, t1, t2):
    tree, at = COST.parse(form.format(part, "t1*t2")), {"t1": t1, "t2": t2}
    for name, first, row in zip(at, tree.gradient(at), tree.hessian(at), strict=True):
        assert first.evaluate(at) == pytest.approx(slope(tree, at, name), rel=1e-5, abs=1e-6)
        for other, second in zip(at, row, strict=True):
            assert second.evaluate(at) == pytest.approx(slope(first, at, other), rel=1e-5, abs=1e-6)


def test_a_power_has_a_slope_at_zero_and_below():
    slopes = COST.parse("t1^2 + t1^1 + t1^(1+2)").derivative("t1").evaluate({"t1": [0, -1]})
    assert slopes.tolist() == [1, 2]


@given(smooth | st.sampled_from(["t1-(t2-1)", "(-t1)^2", "(t1^2)^3", "t1/(t2*2+5)", "2^-t1*3"]))
def test_printed_source_and_plain_text_mean_the_same(text):
    at, tree = {"t1": 0.3, "t2": -0.8}, COST.parse(text)
    for each in (tree, tree.derivative("t1")):
        code = source(each, {"t1": "theta[0]", "t2": "theta[1]"})
        assert eval(code, {"np": np, "theta": [0.3, -0.8]}) == pytest.approx(each.evaluate(at))
    assert COST.parse(plain(tree)).evaluate(at) == pytest.approx(tree.evaluate(at))


def test_latex_is_typeset_as_a_book_would():
    formula = latex(COST.parse("(t1-5)^2/2 + 3*sqrt(t2)*2"))
    assert formula == r"\frac{\left(\theta_{1} - 5\right)^{2}}{2} + 3\,\sqrt{\theta_{2}} \cdot 2"
    every = COST.parse("abs(-t1)^1e-20 + max(pi, e)*exp(t12)")
    assert math.prod(ziamath.Latex(latex(every)).getsize()) > 0
