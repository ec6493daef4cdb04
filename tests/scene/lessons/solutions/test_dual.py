from tests.scene.lessons.student import (
    choose,
    open_plot,
)

SOLUTIONS = {
    1: [choose(sigma=0.1)],
    2: [open_plot("timing")],
}
