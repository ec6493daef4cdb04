"""The compare plot: canvases of several fits to the same points, side by side."""
