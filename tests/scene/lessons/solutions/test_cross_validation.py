from tests.scene.lessons.student import choose, facts

SOLUTIONS = {3: [choose(degree="auto")]}
ANSWERS = {2: lambda scene: facts(scene)["rows"] * (1 - 1 / facts(scene)["folds"])}
