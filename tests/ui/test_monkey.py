from tests.monkey import Monkey


def test_random_use_raises_nothing_and_rests_on_the_answer_of_a_fresh_fit(qtbot, tmp_path):
    monkey = Monkey(0, tmp_path)
    try:
        monkey.run(400)
    finally:
        monkey.app.close()
    assert monkey.compared
