"""The strip at the top of a presentation, with the step's words and its place in the lesson."""

from functools import partial
from string import ascii_uppercase

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QScrollArea, QToolButton, QVBoxLayout

from explorer.notation import number
from explorer.scene.lessons.lesson import Step
from explorer.ui.engine.worker import Report, Worker
from explorer.ui.lessons.lesson_text import LessonText, typeset_all
from explorer.ui.lessons.markup import Piece, pieces
from explorer.ui.style import Style
from explorer.ui.widgets import plain_label, styled

MARGIN = 14
TALLEST = 0.35  # of the window's height; a longer caption scrolls
SHORT_TEXT = 160  # characters; a step with no more than this has room for larger type
EM_SPACE = "\u2003"


class Caption(QFrame):
    def __init__(self, style: Style) -> None:
        super().__init__()
        self._words, self._short = "", False
        self.text, self.place = LessonText(style), plain_label(name="note", wrap=False)
        self.back, self.forward = _button("‹", "Back  (PageUp)"), _button("›", "On  (PageDown)")
        self.reveal = _button("Answer", "Show the answer and the takeaway  (Enter)")
        self.leave = _button("×", "Stop presenting  (Esc)")
        self.reveal.setCheckable(True)
        self.worker = Worker(self)
        self.worker.reported.connect(self._receive)
        self._scroller = QScrollArea(widgetResizable=True)
        self._scroller.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._scroller.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._scroller.setWidget(self.text)
        self.text.setAutoFillBackground(False)
        row, buttons, corner = QHBoxLayout(self), QHBoxLayout(), QVBoxLayout()
        self._scroller.setViewportMargins(0, 4, 0, 0)  # level with the buttons
        row.setContentsMargins(2 * MARGIN, MARGIN - 4, MARGIN, 0)
        for widget in self.reveal, self.back, self.place, self.forward, self.leave:
            buttons.addWidget(widget)
        corner.addLayout(buttons)
        corner.addStretch()
        row.addWidget(self._scroller, 1)
        row.addSpacing(MARGIN)
        row.addLayout(corner)

    def show_step(self, step: Step, index: int, count: int) -> None:
        self.place.setText(f"{index + 1} / {count}")
        self.back.setEnabled(index > 0)
        self.forward.setEnabled(index < count - 1)
        self.reveal.setVisible(bool(_outcome(step)))
        self.reveal.setText("Answer" if step.answer is not None else "Takeaway")
        outcome = _outcome(step) if self.reveal.isChecked() else ""
        words = "\n".join(filter(None, (step.text, _choices(step), outcome)))
        if words != self._words:
            self._words = words
            self._short = len(step.text + _choices(step) + _outcome(step)) <= SHORT_TEXT
            self.worker.submit(partial(typeset_all, [words]), words)

    def resizeEvent(self, _: QResizeEvent) -> None:
        self._fit()

    def _receive(self, report: Report) -> None:
        if report.finished:
            self.text.setObjectName("headline" if self._short else "")
            self.text.style().polish(self.text)
            self.text.show_text(report.ticket, report.value)
            self._fit()

    def _fit(self) -> None:
        layout = self.layout()
        assert layout
        layout.activate()
        needed = max(
            self.text.heightForWidth(self._scroller.width()), self.leave.sizeHint().height()
        )
        self.setFixedHeight(min(needed + 4, round(TALLEST * self.window().height())) + MARGIN)


def _choices(step: Step) -> str:
    """The choices share a line, unless a $ or a ** in one would then pair with that in another."""
    lettered = zip(ascii_uppercase, step.choices, strict=False)
    choices = [f"{letter}.\u00a0{text}" for letter, text in lettered]
    line = (EM_SPACE * 2).join(choices)
    paired = _markup(line) != [piece for choice in choices for piece in _markup(choice)]
    return "\n".join(choices) if paired else line


def _markup(text: str) -> list[Piece]:
    return [piece for piece in pieces(text) if piece.bold or piece.formula]


def _outcome(step: Step) -> str:
    answer = ""
    if step.answer is not None:
        right = ascii_uppercase[int(step.answer)] if step.choices else number(step.answer)
        answer = f"The answer is {right}."
    return f"{answer} {step.takeaway}".strip()


def _button(text: str, name: str) -> QToolButton:
    button = styled(QToolButton(), name=name)
    button.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # each has a key, and Space must play the run
    button.setText(text)
    button.setToolTip(name)
    return button
