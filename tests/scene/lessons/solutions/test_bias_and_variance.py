from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(degree=5)],
    2: [choose(degree=12)],
}
