"""The manual's pages. Run this module to update its tables from the settings' declarations."""

import re
import shlex
from pathlib import Path

from explorer.arguments import flag
from explorer.models.catalogue import MODEL_SETTINGS, MODELS, used_by
from explorer.plots.catalogue import PLOTS, SETTINGS
from explorer.plots.switches import SWITCHES

DOCS = Path(__file__).parent.parent / "docs"
PAGES = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]
PAGE = DOCS / "settings.md"
MARK = "<!-- `python -m tests.manual` writes the rest of this page. -->\n"


def commands(page):
    """The arguments of each `ml-explorer` example on a page. A usage line has brackets or dots."""
    text = page.read_text("utf-8").replace("\\\n", "")
    lines = re.findall(r"^ {4,}ml-explorer( .*|)$", text, re.MULTILINE)
    return [shlex.split(line, comments=True) for line in lines if not re.search(r"\[|\.\.\.", line)]


def default(setting):
    if setting.by_data:
        return "by the data"
    value = setting.default
    if isinstance(value, bool):
        return "`on`" if value else "`off`"
    if value in (None, "", ()):
        return ""
    if isinstance(value, tuple):
        value = ",".join(map(str, value))
    return f"`{value}`" if isinstance(value, str) else f"`{value:g}`"


def table(title, users_heading, settings, users):
    lines = [f"### {title}", "", f"| setting | values | default | {users_heading} | meaning |"]
    lines.append("|---|---|---|---|---|")
    for setting in settings:
        names = [name for name, used in users.items() if setting in used]
        where = "all" if len(names) == len(users) else ", ".join(names)
        meaning = setting.help.replace("*", r"\*")
        cells = f"`{flag(setting.name)}`", setting.values, default(setting), where, meaning
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


def page():
    of_plots = [setting for name, setting in SETTINGS.items() if name not in MODEL_SETTINGS]
    models = {name: used_by(model) for name, model in MODELS.items()}
    plots = {name: (*plot.settings, *SWITCHES) for name, plot in PLOTS.items()}
    parts = (
        PAGE.read_text("utf-8").partition(MARK)[0] + MARK,
        table("Models and data", "models", MODEL_SETTINGS.values(), models),
        table("Plots", "plots", of_plots, plots),
    )
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
