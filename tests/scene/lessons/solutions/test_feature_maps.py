from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(lift=1)],
    2: [choose(lift_map="squares")],
}
