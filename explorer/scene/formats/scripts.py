"""A fit as a stand-alone script that repeats it, put together from resources/templates.

Users' names appear only inside comments, escaped, and expressions are printed from their trees.
So nothing that was typed or read from a file can run.
"""

import re
import textwrap
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from importlib.resources import files
from importlib.resources.abc import Traversable
from string import Template
from typing import Any

import numpy as np

from explorer.arrays import Matrix
from explorer.errors import SettingError
from explorer.models.catalogue import MODEL, MODELS
from explorer.models.fit import Fit
from explorer.models.model import Model
from explorer.models.scripts.plan import Plan, decision_remark, decision_words
from explorer.numerics.expressions.language import Expression
from explorer.numerics.expressions.text import source
from explorer.numerics.run import Status
from explorer.scene.formats.points_csv import BLOCK

WIDTH = 100
NAMED = 40  # the most columns to name in a comment; word counts have thousands
MOST_SLICED = 20  # with more features, a slice through two of them shows too little to draw


@dataclass(frozen=True)
class Dialect:
    """How scripts are written in one language."""

    language: str  # also the name of its template
    comment: str
    constant: Callable[[str, Any], str]  # the line that sets a constant
    words: Callable[[Plan], dict[str, str]]  # a plan's terms and expressions, as source

    def suits(self, model: Model) -> bool:
        return self.language in model.scripts

    def script(self, fit: Fit) -> Iterator[str]:
        """The code, and then the points a block at a time. The fit must not be warm-started."""
        model = MODELS[fit.settings[MODEL]]
        plan = model.scripts[self.language](fit)
        folder = files("explorer.resources") / "templates"
        parts = _parts(folder / f"{self.language}.txt")
        parts |= _parts(folder / f"{self.language}-drawing.txt")
        if plan.optimiser:
            own = _parts(plan.optimiser).items()
            parts |= {name.replace(self.language, "optimiser", 1): text for name, text in own}
        if unknown := [name for name in plan.parts if name not in parts]:
            raise SettingError(f"There is no script with the {unknown[0]}. Choose another.")
        imports = [each for name in _imports(plan) if (each := f"import {name}") in parts]
        ending = "" if fit.outcome.status is Status.CONVERGED else fit.outcome.message
        remarks = self._commented(f"In the app: {ending}" if ending else "", plan.remark)
        remarks += self._commented(decision_remark(fit))
        constants = [self.constant(*each) for each in plan.constants.items()]
        words = {
            "title": model.title,
            "constants": "\n".join([*remarks, *constants]),
            "legend": "\n".join(self._commented(*_legend(fit))),
            "data": "" if plan.cost else ", X, y",
            "unscaled": _unscaled(fit),
            **self.words(plan),
            **decision_words(fit),
            **plan.words,
        }
        chosen = ["head", *imports, "constants", *plan.parts, *_drawing(plan, fit, parts)]
        chosen += [] if plan.cost else ["table"]
        yield Template("".join(parts[name] for name in chosen)).substitute(words)
        if not plan.cost:
            yield from _rows(fit)
            yield parts["end of table"]
            if plan.listing:
                yield parts[plan.listing.part]
                yield from _lines(plan.listing.rows)
                yield parts["end of table"]
            yield parts["run"]

    def _commented(self, *paragraphs: str) -> list[str]:
        lines = (line for each in paragraphs for line in textwrap.wrap(each, WIDTH - 2))
        return [f"{self.comment} {line}" for line in lines]


def _parts(template: Traversable) -> dict[str, str]:
    """The text under each line `@@ name`, by name."""
    _, *split = re.split(r"^@@ (.*)\n", template.read_text("utf-8"), flags=re.MULTILINE)
    return dict(zip(split[::2], split[1::2], strict=True))


def _drawing(plan: Plan, fit: Fit, parts: Container[str]) -> list[str]:
    """The parts that draw the fit: a call to `show`, and the functions that it needs.

    The call is the part `after x`, where x is the last part of the plan that has one.
    """
    call = [name for part in plan.parts if (name := f"after {part}") in parts][-1:]
    if plan.cost:
        return ["show", "draw cost", *call]
    return [*call, "end of main", *(["show", f"draw {_picture(plan, fit)}"] if call else [])]


def _picture(plan: Plan, fit: Fit) -> str:
    features = len(fit.data.features)
    if "components" in plan.constants:
        return "components"
    if fit.supervised and not fit.data.classes:
        return "curve" if features == 1 else "predictions"
    return "steps" if features == 1 else "regions" if features <= MOST_SLICED else "scores"


def _imports(plan: Plan) -> list[str]:
    return [*(["math"] if "binomial" in plan.parts else []), "numpy", *plan.imports]


def _unscaled(fit: Fit) -> str:
    """The lines of Python that keep indicators at 0 and 1, for a model that works on distances."""
    return "".join(
        f"\n    shift[{span.start}:{span.stop}], spread[{span.start}:{span.stop}] = 0, 1"
        "  # a category's indicators are not scaled"
        for _, span in fit.data.encoding.categories
    )


def _legend(fit: Fit) -> Iterator[str]:
    data = fit.data
    columns = [f"x{index} is {name!r}" for index, name in enumerate(data.features[:NAMED], 1)]
    columns += ["…"] if len(data.features) > NAMED else []
    columns += [f"y is {data.target!r}"] if fit.supervised else []
    yield f"One row a point: {', '.join(columns)}."
    if data.encoding.categories:
        yield "A column named like 'a=b' is 1 where a is b, and 0 elsewhere."
    if data.encoding.dates:
        yield "A date is the number of days since 1970-01-01."
    if fit.supervised and data.classes:
        yield f"In y, {', '.join(f'{code} is {name!r}' for code, name in enumerate(data.classes))}."
    if fit.supervised and data.test:
        yield f"The last {len(data.test):,} rows are held out as test points."


def _rows(fit: Fit) -> Iterator[str]:
    for data in (fit.data, fit.data.test) if fit.supervised else (fit.data,):
        if data is not None:
            yield from _lines(np.c_[data.X, data.y] if fit.supervised else data.X)


def _lines(table: Matrix) -> Iterator[str]:
    for start in range(0, len(table), step := max(BLOCK // table.shape[1], 1)):
        rows = table[start : start + step].tolist()
        yield _whole("".join(" ".join(map(repr, row)) + "\n" for row in rows))


def _whole(text: str) -> str:
    """Write whole numbers without a decimal point: 2, not 2.0."""
    return re.sub(r"\.0\b", "", text)


def _wrapped(items: list[str], joint: str, per_line: int = 6) -> str:
    return joint.join(", ".join(items[at : at + per_line]) for at in range(0, len(items), per_line))


def _unpacked(names: list[str]) -> str:
    return ", ".join(names) if len(names) > 1 else f"({names[0]},)"


def _python_constant(name: str, value: Any) -> str:
    written = repr(np.asarray(value).tolist()).replace("inf", "np.inf")
    if isinstance(value, np.ndarray) and not value.any():
        written = f"np.zeros({value.shape if value.ndim > 1 else len(value)})"
    elif name == "lambda" and isinstance(value, np.ndarray):
        written = f"np.array({written})"
    return f"{name.upper()} = " + written.replace("], [", "],\n" + " " * (len(name) + 4) + "[")


def _python_words(plan: Plan) -> dict[str, str]:
    words = {"arguments": "" if plan.cost else "X, y"}
    words["less_centre"] = " - CENTRE" if "centre" in plan.constants else ""
    words["steps"] = ""
    if "steps" in plan.constants:
        words["steps"] = ", STEPS[k]" if "classes" in plan.constants else ", STEPS"
    if (terms := plan.terms) is not None:
        words["features"] = _unpacked([f"x{index + 1}" for index in range(terms.features)])
        products = [name.replace("*", " * ").replace("^", "**") for name in terms.names]
        words["terms"] = _wrapped(products, ",\n" + " " * 28)
    if cost := plan.cost:
        between = ",\n" + " " * 8
        words |= {"variables": _unpacked(cost.names), "cost": source(cost.tree)}
        words["gradient"] = between.join(map(source, cost.tree.gradient(cost.names)))
        if "hessian typed" in plan.parts:
            rows = cost.tree.hessian(cost.names)
            words["hessian"] = between.join(f"[{', '.join(map(source, row))}]" for row in rows)
    if kernel := plan.kernel:
        columns = {
            name: ("X[:, [{}]]" if name[0] == "x" else "Z[:, {}]").format(int(name[1:]) - 1)
            for name in kernel.variables - {"dot", "dist"}
        }
        words["kernel"] = source(kernel, columns) + ("" if kernel.variables else " + 0 * dot")
    return words


def _octave_constant(name: str, value: Any) -> str:
    written = _whole(repr(np.asarray(value).tolist()))
    if isinstance(value, np.ndarray) and not value.any():
        written = f"zeros{np.atleast_2d(value).shape}"
    elif name == "lengths":
        rows = (_wrapped(list(map(repr, row)), ", ...\n" + " " * 13, 3) for row in value.tolist())
        written = "[" + (";\n" + " " * 13).join(rows) + "]"
    return f"s.{name} = " + written.replace("], [", "];\n" + " " * (len(name) + 6) + "[") + ";"


def _octave_words(plan: Plan) -> dict[str, str]:
    words = {"less_centre": " - s.centre" if "centre" in plan.constants else "", "steps": ""}
    for name, of_class in ("steps", "(k)"), ("lengths", "(k, :)"):
        if name in plan.constants:
            words["steps"] = f", s.{name}{of_class if 'classes' in plan.constants else ''}"
    if (terms := plan.terms) is not None:
        words["columns"] = " ".join(f"x{j} = x(:, {j});" for j in range(1, terms.features + 1))
        products = [name.replace("*", " .* ").replace("^", ".^") for name in terms.names]
        words["terms"] = _wrapped(products, ", ...\n" + " " * 7)
    if cost := plan.cost:
        words["cost"] = _octave(cost.tree)
        words["gradient"] = "\n    ".join(map(_octave, cost.tree.gradient(cost.names)))
        if "hessian typed" in plan.parts:
            rows = cost.tree.hessian(cost.names)
            words["hessian"] = "\n    ".join(", ".join(map(_octave, row)) for row in rows)
    return words


def _octave(tree: Expression) -> str:
    def unchain(node: Expression, args: list[Expression]) -> Expression:
        """Octave would read a^b^c from the left."""
        chained = node.head == "^" and args[1].head == "^"
        return Expression("power" if chained else node.head, tuple(args))

    text = source(tree.fold(unchain), {name: f"theta({name[1:]})" for name in tree.variables})
    text = re.sub(r"np\.(abs|min|max)\w*|np\.", r"\1", text)
    return _whole(text.replace(" ** ", "^"))


PYTHON = Dialect("python", "#", _python_constant, _python_words)
OCTAVE = Dialect("octave", "%", _octave_constant, _octave_words)
