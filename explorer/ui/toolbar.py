"""The bar at the top of the window, with its menus and every shortcut."""

from functools import partial
from typing import Protocol

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QActionGroup, QKeySequence, QResizeEvent, QShortcut
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolBar, QToolButton, QWidget

from explorer.data.builtin import DATASETS
from explorer.scene import pins
from explorer.ui.canvas.class_picker import ClassPicker
from explorer.ui.canvas.gestures import TOOLS, Tool, ToolState
from explorer.ui.document import Document
from explorer.ui.files.files import Files
from explorer.ui.pins_menu import fill_pins_menu
from explorer.ui.style import THEMES, Style
from explorer.ui.widgets import action, forget_hover

Keys = QKeySequence.StandardKey


class Commands(Protocol):
    """What the toolbar asks of its window."""

    def clear(self) -> None: ...
    def pin(self) -> None: ...
    def reset_views(self) -> None: ...
    def reveal_data(self) -> None: ...
    def toggle_lessons(self) -> None: ...
    def toggle_table(self) -> None: ...
    def toggle_full_screen(self) -> None: ...
    def add_step(self) -> None: ...
    def edit_steps(self) -> None: ...
    def present(self) -> None: ...
    def save_handout(self) -> None: ...
    def mark_files(self) -> None: ...
    def show_help(self) -> None: ...
    def export_picture(self) -> None: ...
    def copy_picture(self) -> None: ...
    def export_text(self, suffix: str) -> None: ...


class Toolbar(QToolBar):
    def __init__(
        self,
        window: QWidget,
        commands: Commands,
        document: Document,
        files: Files,
        looks: Style,
        tool_state: ToolState,
    ) -> None:
        super().__init__("Tools", window, movable=False)
        self._window, self._commands = window, commands
        self._document, self._tool_state = document, tool_state
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setIconSize(QSize(15, 15))
        self.toggleViewAction().setVisible(False)
        self._add_file_menu(files)
        self._add_data_menu(files)
        self.lessons = action(self, "Lessons", commands.toggle_lessons, "L", "A course of lessons")
        self.table = action(self, "Table", commands.toggle_table, "Ctrl+T", "The points as a table")
        self.addSeparator()
        group = QActionGroup(self)
        self.tools = {
            tool.name: group.addAction(
                action(self, tool.name, partial(self._choose_tool, tool), tool.key, tool.help)
            )
            for tool in TOOLS
        }
        for each in self.lessons, self.table, *self.tools.values():
            each.setCheckable(True)
        self.tools[tool_state.tool.name].setChecked(True)
        self.addSeparator()
        self.classes = ClassPicker(self, document, tool_state, looks)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.addWidget(gap)
        # These are aligned to the right, so those that come and go are first and move no others.
        self.pins = self._menu("Pins")
        self.pin = action(self, "Pin", commands.pin, "K", "Keep this fit, to compare with others")
        self.clear_points = action(
            self, "Clear", commands.clear, "Ctrl+Backspace", "Remove every point"
        )
        history = document.history
        self.undo = action(self, "Undo", history.undo, Keys.Undo)
        self.redo = action(self, "Redo", history.redo, "Ctrl+Shift+Z; Ctrl+Y")
        self.addSeparator()
        self.pins.aboutToShow.connect(partial(fill_pins_menu, self.pins, document))
        self._add_view_menu(looks)
        self._add_export_menu()
        for button in self.findChildren(QToolButton):
            button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setAccessibleName("Tools")
        window.addActions(self.actions())  # so that keys work even for buttons that do not fit
        for command, possible in (
            (self.undo, history.canUndoChanged),
            (self.redo, history.canRedoChanged),
        ):
            command.setEnabled(False)
            possible.connect(command.setEnabled)
        document.changed.connect(self.refresh)

    def refresh(self) -> None:
        scene = self._document.scene
        self.clear_points.setEnabled(len(scene.table) > 0)
        self.pin.setEnabled(pins.can_pin(scene))
        for each in self._for_lessons:
            each.setEnabled(scene.lesson is not None)
        shows, guided = self._document.shows, self._document.guide is not None
        for each in *self.tools.values(), self.clear_points:
            each.setVisible(shows("tools"))
        for each in self.lessons, self._data_menu.menuAction():
            each.setVisible(not guided)
        self.table.setVisible(shows("table"))
        self.pin.setVisible(shows("pin"))
        self.pins.menuAction().setVisible(bool(scene.pins) and shows("pin"))
        if not shows("tools"):
            self.tools[TOOLS[0].name].setChecked(True)
            self._choose_tool(TOOLS[0])
        self.classes.fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.classes.fit()
        super().resizeEvent(event)

    def _choose_tool(self, tool: Tool) -> None:
        self._tool_state.tool = tool

    def _menu(self, title: str) -> QMenu:
        menu = QMenu(title, self, toolTipsVisible=True)
        self.addAction(menu.menuAction())
        button = self.widgetForAction(menu.menuAction())
        assert isinstance(button, QToolButton)
        button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        QShortcut(QKeySequence(f"Alt+{title[0]}"), self._window).activated.connect(button.showMenu)
        menu.aboutToHide.connect(partial(forget_hover, button))
        return menu

    def _fill(self, menu: QMenu, *entries: QAction | None) -> None:
        """An entry of None adds a separator."""
        for entry in entries:
            menu.addAction(entry) if entry else menu.addSeparator()

    def _add_file_menu(self, files: Files) -> None:
        window, commands, menu = self._window, self._commands, self._menu("File")
        self._for_lessons = (
            action(window, "Edit the steps", commands.edit_steps, "Ctrl+Shift+L"),
            action(
                window,
                "Present",
                commands.present,
                "F5; Ctrl+Shift+Return",
                "Show the steps full screen",
            ),
            action(window, "Save as handout…", commands.save_handout),
            action(window, "Mark students' files…", commands.mark_files),
        )
        recent = QMenu("Recent", menu)
        recent.aboutToShow.connect(partial(files.fill_recent, recent))
        self._fill(
            menu,
            action(window, "New drawing", files.new, Keys.New),
            action(window, "Open…", files.ask_to_open, Keys.Open, "Open a scene or a table"),
            recent.menuAction(),
            action(window, "Paste a table", files.paste, Keys.Paste),
            None,
            action(window, "Save", files.save, Keys.Save),
            action(window, "Save as…", files.ask_to_save, "Ctrl+Shift+S"),
            None,
            action(window, "Add step", commands.add_step, "Ctrl+L", "Record this in a lesson"),
            *self._for_lessons,
            None,
            action(window, "Quit", window.close, "Ctrl+Q; Ctrl+W"),
        )

    def _add_data_menu(self, files: Files) -> None:
        window, menu, kind = self._window, self._menu("Data"), None
        self._data_menu = menu
        for name, entry in DATASETS.items():
            # A separator goes between data sets of different kinds.
            if kind != (kind := (bool(entry.truth), bool(entry.draw), bool(entry.points))):
                menu.addSeparator()
            menu.addAction(entry.title, partial(files.generate, name))
        settings = action(window, "Size, noise, seed and columns", self._commands.reveal_data)
        self._fill(menu, None, settings)

    def _add_view_menu(self, looks: Style) -> None:
        window, commands, menu = self._window, self._commands, self._menu("View")
        themes = QActionGroup(self)
        for title, theme in THEMES.items():
            choice = themes.addAction(action(window, title, partial(looks.force, theme)))
            choice.setCheckable(True)
            choice.setChecked(theme is looks.forced)
        projector = action(
            window, "Large, for a projector", looks.toggle_projector, "F9; Ctrl+Shift+P"
        )
        projector.setCheckable(True)
        self._fill(
            menu,
            action(window, "Show all the points", commands.reset_views, "Home; Ctrl+0"),
            projector,
            action(window, "Full screen", commands.toggle_full_screen, "F11; Ctrl+Shift+F"),
            None,
            *themes.actions(),
            None,
            action(window, "Mouse and keys", commands.show_help, "F1; Ctrl+/"),
        )

    def _add_export_menu(self) -> None:
        window, commands = self._window, self._commands
        titles = {
            ".csv": "Points and predictions (CSV)…",
            ".py": "Python script…",
            ".m": "Octave script…",
        }
        self._text_exports = {
            suffix: action(window, title, partial(commands.export_text, suffix))
            for suffix, title in titles.items()
        }
        menu = self._menu("Export")
        menu.aboutToShow.connect(self._enable_text_exports)
        self._fill(
            menu,
            action(window, "Picture or animation…", commands.export_picture, "Ctrl+E"),
            action(window, "Copy the picture", commands.copy_picture, "Ctrl+Shift+C"),
            None,
            *self._text_exports.values(),
        )

    def _enable_text_exports(self) -> None:
        from explorer.render.export.formats import TEXTS

        model = self._document.scene.model
        for suffix, entry in self._text_exports.items():
            entry.setEnabled(TEXTS[suffix].suits(model))
