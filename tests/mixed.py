"""A small table with a number, a date and categories."""

import numpy as np
import pandas as pd

from explorer.data.array_likes import as_column, table_of


def insurance(rows=60, seed=0):
    """`charges` is exactly 100 + age + 500 for a smoker + 40 in the west + 2 a day from 2024."""
    random = np.random.default_rng(seed)
    days = random.integers(0, 400, rows)
    frame = pd.DataFrame(
        {
            "age": random.integers(18, 65, rows).astype(float),
            "smoker": np.resize(["no", "yes", "no"], rows),
            "region": random.choice(["west", "north", "south"], rows),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D"),
        }
    )
    extras = 500 * (frame.smoker == "yes") + 40 * (frame.region == "west")
    return frame.assign(charges=100 + frame.age + extras + 2 * days)


def table_from(frame, target="charges"):
    return table_of(frame.drop(columns=target), as_column(frame[target]))
