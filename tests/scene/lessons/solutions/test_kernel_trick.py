from tests.scene.lessons.student import (
    open_plot,
    pick,
)

SOLUTIONS = {
    1: [pick(3), pick(8)],
    2: [open_plot("timing")],
}
