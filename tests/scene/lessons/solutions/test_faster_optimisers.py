from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(optimizer="bfgs")],
    2: [choose(cost="(t1-3)^2 + (t2-4)^2")],
}
