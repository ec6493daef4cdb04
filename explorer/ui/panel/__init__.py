"""The panel at the left: formulas, settings and results."""
