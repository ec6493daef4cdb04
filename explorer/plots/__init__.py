"""One file a plot. Each turns a scene and its fit into a figure of plain marks."""
