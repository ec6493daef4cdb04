"""Draws any figure with pyqtgraph, for the screen and for every picture export."""
