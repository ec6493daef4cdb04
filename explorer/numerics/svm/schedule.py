"""The numbers that decide which path SMO takes to an optimum."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Schedule:
    whole: int  # a problem of no more points than this is one block
    most_free: int  # the most free points kept in every block
    # The most kernel values in a round's rows, for a classifier and for a regression. The two
    # constraints of a regression's point share their values, but count twice here.
    most_values: tuple[int, int]
    # With more free points than this far from the optimum, most rows would be computed many times.
    # A Gram matrix that is worth storing then becomes one block.
    storing_free: float
    # The most neighbours for each that is not negligible. With many features there are hardly any,
    # and a neighbourhood's room is better spent on violators.
    neighbours_each: int
    # By what factor a round shrinks its block's KKT gap: far from the optimum, and in a
    # neighbourhood.
    far_factor: float
    neighbourhood_factor: float
    enough_gap: float = 0.0  # a KKT gap at which the run ends early


# For a run that ends at the same optimum by any path. It may be tuned freely.
QUICK = Schedule(
    whole=500,
    most_free=3000,
    most_values=(40_000_000, 80_000_000),
    storing_free=100,
    neighbours_each=15,
    far_factor=5,
    neighbourhood_factor=50,
)
# For a run in the middle of a drag. The error in g is about the gap, which is too small to see.
ROUGH = replace(QUICK, enough_gap=0.02)
# For a run that is cut short, or that may end at a local optimum. Its path decides its answer, so
# any change here would change the fits of saved scenes.
FIXED = Schedule(
    whole=256,
    most_free=2500,
    most_values=(40_000_000, 40_000_000),
    storing_free=float("inf"),
    neighbours_each=450,
    far_factor=10,
    neighbourhood_factor=100,
)
