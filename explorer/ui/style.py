"""The look of the whole application: light or dark, and large for a projector."""

from importlib.resources import files
from string import Template

from PySide6.QtCore import QDir, QObject, QSettings, Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication, QPalette
from PySide6.QtWidgets import QWidget

from explorer.plots.figure import Ink
from explorer.render.theme import DARK, LIGHT, TEXT_SIZE, Theme, font

PROJECTOR = 1.3  # how much larger everything is in projector mode
THEMES = {"Follow the system": None, "Light": LIGHT, "Dark": DARK}
RESOURCES = files("explorer.resources")


class Style(QObject):
    changed = Signal()

    def __init__(self, window: QWidget, memory: QSettings) -> None:
        super().__init__(window)
        self._window, self._memory = window, memory
        self.forced = THEMES.get(str(memory.value("theme")))
        self.magnification = 1.0
        QDir.setSearchPaths("icons", [str(RESOURCES / "icons")])
        QGuiApplication.styleHints().colorSchemeChanged.connect(self.apply)

    @property
    def theme(self) -> Theme:
        dark = QGuiApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        return self.forced or (DARK if dark else LIGHT)

    def force(self, theme: Theme | None) -> None:
        """Use this theme, or with None, follow the system's."""
        self.forced = theme
        self._memory.setValue("theme", next(name for name in THEMES if THEMES[name] is theme))
        self.apply()

    def toggle_projector(self) -> None:
        self.magnification = PROJECTOR if self.magnification == 1 else 1.0
        self.apply()

    def apply(self) -> None:
        """Only the window and its dialogs are styled: the application may be someone else's."""
        theme, size = self.theme, round(TEXT_SIZE * self.magnification)
        values: dict[str, object] = {ink.value: theme.colour(ink).name() for ink in Ink}
        values |= {
            "window": theme.window,
            "border": theme.border,
            "well": theme.well,
            "tick": LIGHT.colour(Ink.ACCENT).name(),  # dark enough for a white tick in both themes
            "chosen": theme.tint(Ink.ACCENT, 0.15).name(),
            "hover": theme.tint(Ink.MUTED, 0.13).name(),
            "disabled": theme.tint(Ink.MUTED, 0.6).name(),
            "prose": size + 1,
            "title": size + 6,
            "learnt": theme.tint(Ink.GOOD, 0.1).name(),
            "small": size - 2,
            "toolbar": min(size, 15),  # so that it still fits a 720p projector
        }
        palette = QPalette(QColor(theme.well), QColor(theme.window))
        for role, ink in (
            (QPalette.ColorRole.Base, Ink.PAPER),
            (QPalette.ColorRole.Text, Ink.TEXT),
            (QPalette.ColorRole.WindowText, Ink.TEXT),
            (QPalette.ColorRole.PlaceholderText, Ink.MUTED),
            (QPalette.ColorRole.Highlight, Ink.ACCENT),
            (QPalette.ColorRole.BrightText, Ink.BAD),
            (QPalette.ColorRole.Link, Ink.ACCENT),
        ):
            palette.setColor(role, theme.colour(ink))
        self._window.setStyleSheet("")  # replacing a style sheet brings back the palette before it
        self._window.setPalette(palette)
        families = ", ".join(f'"{family}"' for family in font().families())
        style_sheet = Template((RESOURCES / "templates" / "style.qss").read_text("utf-8"))
        typeface = f"* {{ font-family: {families}; font-size: {size}px; }}"
        self._window.setStyleSheet(typeface + style_sheet.substitute(values))
        self.changed.emit()
