"""The settings that belong to the data, and those that several models share."""

from explorer.models.settings import Choice, Count, Effect, Name, Names, Number, Numbers
from explorer.numerics.scaling import SCALINGS

X_COLUMNS = Names(
    "x",
    label="features",
    default=(),
    more=True,
    outdated_by=("y",),
    help="The feature columns, by name or by number from 1. Usually every usable column.",
)
SKIP = Names(
    "skip",
    label="skipped",
    default=(),
    more=True,
    outdated_by=("x",),
    help="Columns to leave out of the default x, by name or by number from 1.",
)
Y_COLUMN = Name(
    "y",
    label="target",
    default="",
    more=True,
    help="The column to predict, by name or by number from 1. Usually the last.",
)
HOLDOUT = Number(
    "holdout",
    label="share held out",
    default=0.0,
    span=(0, 0.9),
    more=True,
    help="The share of the rows kept as test points, which never touch the fit.",
)
SEED = Count(
    "seed",
    label="seed",
    default=0,
    span=(0, 99),
    bounds=(0, 2**32 - 1),
    more=True,
    help="The seed of every random choice.",
)
POINTS = Count(
    "points",
    label="points",
    default=None,
    span=(4, 5000),
    bounds=(1, 1_000_000),
    log=True,
    more=True,
    help="How many points to generate.",
)
NOISE = Number(
    "noise",
    label="noise",
    default=None,
    span=(0, 1.5),
    bounds=(0, 100),
    more=True,
    help="The standard deviation of the noise in generated points.",
)
DATA_SETTINGS = (X_COLUMNS, SKIP, Y_COLUMN, HOLDOUT, POINTS, NOISE, SEED)

TASK = Choice(
    "task",
    label="predict",
    default=None,
    options={"classes": "A class", "numbers": "A number"},
    by_data=lambda data, settings: "classes" if data.classes else "numbers",
    more=True,
    outdated_by=("y",),
    help="Whether a model that can do both classifies or fits a regression. By default y decides.",
)
SCALING = Choice(
    "scaling",
    label="scaling",
    default="standard",
    options={name: title for name, (title, _) in SCALINGS.items()},
    more=True,
    effect=Effect.REPLAY,
    help="How each feature or term is brought to a common size before fitting.",
)
ITERATIONS = Count(
    "iterations",
    label="iterations",
    default=None,
    span=(1, 10_000),
    bounds=(0, 10_000_000),
    log=True,
    more=True,
    effect=Effect.REPLAY,
    affects_optimum=False,
    help="The most steps to take. Left empty, the run goes on until it converges.",
)
START = Numbers(
    "start",
    label="start",
    default=(),
    more=True,
    effect=Effect.HOLD,
    outdated_by=("model", "x", "y", "degree", "drop", "cost", "clusters"),
    affects_optimum=False,
    help="The first θ, in the data's units. For k-means, the first centroids, one after another.",
)
FOLDS = Count(
    "folds",
    label="folds",
    default=5,
    span=(2, 20),
    bounds=(2, 100),
    more=True,
    help="How many parts cross-validation splits the training rows into.",
)
CHOOSE_BY = Choice(
    "choose_by",
    label="auto goes by",
    default="loss",
    options={"loss": "Error and loss", "error": "Error alone"},
    more=True,
    help="Whether auto compares classifiers by their loss too, or only by their mistakes.",
)
CLASS_WEIGHT = Choice(
    "class_weight",
    label="class weights",
    default="none",
    options={"none": "None", "balanced": "Balanced"},
    more=True,
    help="Balanced weights make each class count equally in the fit, however few its rows.",
)
