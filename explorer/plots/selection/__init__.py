"""Plots for choosing a model: cross-validated errors and the pins' scores."""
