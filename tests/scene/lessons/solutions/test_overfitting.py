from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(drop=[f"x1^{power}" for power in range(9, 13)])],
    2: [choose(degree="auto")],
}
