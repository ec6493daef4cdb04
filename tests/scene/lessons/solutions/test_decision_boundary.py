from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(degree=2)],
    2: [choose(iterations=0), choose(start="1, 0, 0, -1, 0, -1")],
}
