"""The plots in the window, and what the mouse and keys do on them."""
