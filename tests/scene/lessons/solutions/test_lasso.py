from tests.scene.lessons.student import choose, facts, worked


def first_without_age(scene):
    ages = [facts(choose(lambda_=each)(scene))["theta"][2] for each in scene.step.choices]
    return ages.index(0)


SOLUTIONS = {
    1: [choose(x=["area", "age", "door no.", "shoe", "month"])],
    2: [choose(lambda_=1000)],
    4: [choose(lambda_=400)],
}
ANSWERS = {3: lambda _: round(abs(0.1) / 0.1**2), 5: first_without_age}


def test_the_predictions_are_spoilt_by_ridge_and_still_close_under_the_lasso():
    assert facts(worked("lasso", 2))["r2"] < 0.2 < 0.85 < facts(worked("lasso", 4))["r2"]
