from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(scaling="mean")],
    2: [choose(scaling="standard")],
}
