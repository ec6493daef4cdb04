"""Places the window's parts, and decides which drawer is open beside the centre plot."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from explorer.scene.comparison import is_side_by_side
from explorer.ui.canvas.plots_area import GAP, RIM, PlotsArea
from explorer.ui.panel import panel
from explorer.ui.widgets import RoundedFrame

if TYPE_CHECKING:
    from explorer.ui.window import Window

PAGE_WIDTH = 400  # about 50 characters a line


class Arrangement(QObject):
    """The panel and the plots are side by side, above the timeline.

    A lesson's page is left of all three, so that its buttons stay put when the timeline appears.
    """

    def __init__(self, window: "Window") -> None:
        super().__init__(window)
        self._window = window
        self.area, self.page_frame = PlotsArea(window.cards), RoundedFrame(RIM)
        window.setCentralWidget(centre := QWidget())
        self._whole, self._right = QVBoxLayout(centre), QVBoxLayout()
        row, self._upper = QHBoxLayout(), QHBoxLayout()
        self._whole.setSpacing(GAP)
        self._whole.setContentsMargins(GAP, GAP - 2, GAP, GAP)
        self._whole.addLayout(row, 1)
        row.addWidget(self.page_frame)
        row.addLayout(self._right, 1)
        self._right.addLayout(self._upper, 1)
        self._upper.addWidget(window.panel)
        self._upper.addWidget(self.area, 1)
        self.page_frame.hide()
        self.area.centre.setFocus()
        self._restyle()
        window.appearance.changed.connect(self._restyle)
        window.document.changed.connect(self._follow_scene)

    @property
    def page_shown(self) -> bool:
        """Whether the lesson's page is on the left, where it holds the panel."""
        return not self.page_frame.isHidden()

    def show_page(self, shown: bool) -> None:
        """Move the lesson's page to the left, or back to its drawer."""
        window, lessons = self._window, self._window.lessons
        if shown == self.page_shown:
            return
        focus = window.focusWidget()  # which a widget loses when it is given another parent
        window.panel.embed(shown)
        if shown:
            self.page_frame.hold(lessons)
            lessons.page.controls.addWidget(window.panel)
        else:
            self._upper.insertWidget(0, window.panel)
            self.area.lessons.hold(lessons)
        self.page_frame.setVisible(shown)
        self.choose_drawer()
        if focus:
            (focus if focus.isVisible() else self.area.centre).setFocus()

    def choose_drawer(self) -> None:
        window, area = self._window, self.area
        if window.presenting:
            area.open_drawer(None)
        elif window.toolbar.table.isChecked():
            area.open_drawer(area.table, whole=True)
        elif window.document.authoring:
            area.open_drawer(area.editor, whole=True)
        elif window.toolbar.lessons.isChecked() and not window.document.guide:
            area.open_drawer(area.lessons, whole=window.lessons.browsing)
        else:
            area.open_drawer(None)

    def size_panel(self) -> None:
        """On a lesson's page, the panel is as wide as the page. In a lecture it may be less."""
        window, on_page = self._window, self.page_shown
        step, magnification = window.document.guide, window.appearance.magnification
        width = round(panel.WIDTH * (1 + 0.6 * (magnification - 1)))
        only_readings = bool(step and not (on_page or step.controls or step.shows("formulas")))
        window.panel.scroller.setMaximumHeight(0 if only_readings else window.maximumHeight())
        top = Qt.AlignmentFlag.AlignTop
        self._upper.setAlignment(window.panel, top if only_readings else Qt.AlignmentFlag(0))
        window.panel.setMinimumWidth(0 if on_page else width // 2 if only_readings else width)
        window.panel.setMaximumWidth(window.maximumWidth() if on_page else width)

    def _restyle(self) -> None:
        """When it is magnified, the timeline is too wide to go beside the page."""
        magnification = self._window.appearance.magnification
        (self._whole if magnification > 1 else self._right).addWidget(self._window.timeline)
        self.page_frame.setFixedWidth(round(PAGE_WIDTH * magnification))
        self.size_panel()

    def _follow_scene(self) -> None:
        self.area.widen(is_side_by_side(self._window.document.scene))
