from tests.scene.lessons.student import (
    add_class,
    choose,
    click,
)

SOLUTIONS = {
    1: [add_class, click((-2, 2), (-1.7, 2.2), (-2.2, 1.6), colour=2)],
    2: [choose(machine="C")],
}
