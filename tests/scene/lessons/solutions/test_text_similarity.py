from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(holdout=0.2)],
}
