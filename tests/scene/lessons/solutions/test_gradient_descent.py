from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(alpha=0.5)],
    2: [choose(alpha=0.9)],
}
