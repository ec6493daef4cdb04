from tests.scene.lessons.student import (
    choose,
    facts,
    worked,
)

SOLUTIONS = {
    1: [choose(start=[-6, 2])],
    2: [choose(loss="log"), choose(start=[8, -4])],
}


def test_the_squared_loss_stalls_where_the_lesson_starts():
    assert "stalled" in facts(worked("log-loss", 0))["message"]
