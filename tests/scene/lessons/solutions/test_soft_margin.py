from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(C=0.02)],
    2: [choose(C=100)],
}
