"""Plots of an optimiser's run and of the parameters that it finds."""
