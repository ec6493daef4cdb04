from tests.scene.lessons.student import (
    choose,
    open_plot,
)

SOLUTIONS = {
    1: [choose(x=["sepal_length_cm", "sepal_width_cm", "petal_width_cm"])],
    2: [open_plot("timing")],
}
