from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(start=[1.4, 0.5])],
    2: [choose(start=[1.0, 0.9])],
}
