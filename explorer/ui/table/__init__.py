"""The table of points, and the Predict box below it."""
