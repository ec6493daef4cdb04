from tests.scene.lessons.student import (
    choose,
    pin,
)

SOLUTIONS = {
    1: [pin, choose(power=4), pin, choose(power=8)],
    2: [choose(kernel="gaussian"), choose(sigma="auto"), choose(C="auto")],
}
