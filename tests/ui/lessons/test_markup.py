"""Bold text, terms and symbols, and what pointing at them does."""

import json
import re
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QToolTip

from explorer.notation import FORMULA, latex_of
from explorer.plots.symbols import SYMBOLS
from explorer.render.theme import LIGHT
from explorer.render.typesetting.symbol_formula import SymbolFormula, typeset_symbols
from explorer.scene.lessons.course import lesson_names, load_lesson
from explorer.scene.lessons.glossary import glossary
from explorer.ui.lessons.lesson_text import typeset_all
from explorer.ui.lessons.markup import TERM, definitions, pieces, plain
from tests.ui.lessons.test_lesson_panel import with_lesson


def test_markup_is_removed_and_anything_else_is_text():
    text = "**Raise α** of the [[+gradients|gradient]], [[no such term]] <b>2**3</b> [[x"
    assert plain(text) == "Raise α of the gradients, no such term <b>2**3</b> [[x"
    assert [each.text for each in pieces(text) if each.bold and each.text] == ["Raise ", "α"]
    assert definitions(text) == f"**Gradient.** {glossary()['gradient']}"
    assert not definitions("[[gradient]]")


def test_a_greek_letter_is_a_symbol_only_on_its_own():
    found = [
        (each.text, each.symbol) for each in pieces("θ₀, αᵢ, α, C and καλημέρα") if each.symbol
    ]
    assert found == [("θ₀", "θ"), ("αᵢ", "αᵢ"), ("α", "α")]


@settings(max_examples=100, derandomize=True)
@given(st.text("ab $α∇J<>&|+₀\n"))
def test_text_without_markup_is_unchanged(text):
    assert plain(text) == text


@pytest.mark.parametrize(
    ("latex", "symbols"),
    [
        (r"\theta - \alpha \nabla J(\theta)", ["θ", "α", "∇J", "∇J", "θ"]),
        (r"\mathbf{w} = \sum_i \alpha_i y_i x_i", ["w", "αᵢ"]),
        (r"\tanh x + \mathrm{width} + \text{with} + \mathrm{\lambda}", []),
    ],
)
def test_a_formulas_symbols_are_found(qapp, latex, symbols):
    formula = SymbolFormula(typeset_symbols(latex), LIGHT)
    found = sorted(formula.symbols_in(formula.drawing.viewBoxF()), key=lambda each: each[1].left())
    assert [name for name, _ in found] == symbols


def test_pointing_at_a_symbol_lights_up_what_it_stands_for(drive):
    user = drive(with_lesson(r"Fit $h$ with α, down the [[gradient]]."))
    window, text = user.window, user.window.lessons.page.text
    spots = {spot.piece.text: spot.box.center().toPoint() for spot in text.spots}

    def opacities():
        return {mark.symbol: mark.opacity for mark in user.canvas.figure.marks}

    usual = opacities()
    QTest.mouseMove(text, spots["h"])
    assert opacities()["h"] == 1 and opacities()["residual"] < usual["residual"]
    QTest.mouseMove(text, spots["α"])
    assert opacities() == usual and window.guidance.hovered.target is user.editor("alpha")
    colour = window.appearance.theme.colour(SYMBOLS["α"].colour)
    assert colour.name() in user.editor("alpha").symbol.styleSheet()
    QTest.mouseMove(text, spots["gradient"])
    assert "rises fastest" in QToolTip.text() and not window.guidance.hovered.isVisible()


def test_a_term_is_in_only_one_file_of_the_glossary():
    folder = files("explorer.resources") / "glossary"
    terms = [term for each in folder.iterdir() for term in json.loads(each.read_bytes())]
    assert sorted(terms) == sorted({term.lower() for term in terms})


@pytest.mark.parametrize("name", lesson_names())
def test_the_courses_formulas_are_typeset_and_its_terms_are_in_the_glossary(name):
    steps = load_lesson(name).lesson.steps
    texts = [
        text for each in steps for text in (each.text, *each.choices, each.hint, each.takeaway)
    ]
    *_, drawings = typeset_all(texts)
    assert set(drawings) == {source for text in texts for source in FORMULA.findall(text)}
    terms = [
        match["entry"] or match["words"]
        for text in texts
        for match in re.finditer(TERM, FORMULA.sub("", text))
    ]
    assert {term.lower() for term in terms} <= set(glossary())


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        (r"$a\$$ and $$b$$", [r"a\$", "b"]),
        ("$5 or $6, $ a$, $a $", []),
        ("It costs $5.\nFind ($x$).", ["x"]),
    ],
)
def test_formulas_are_found_by_one_rule(text, latex):
    assert [latex_of(each) for each in FORMULA.findall(text)] == latex
