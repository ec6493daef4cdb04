from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(model="linear")],
    2: [choose(model="kmeans")],
}
