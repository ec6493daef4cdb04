from tests.scene.lessons.student import (
    choose,
)

SOLUTIONS = {
    1: [choose(lambda_=0.01)],
    2: [choose(lambda_=1000)],
}
