"""Working the window by keyboard: the Tab order, the Enter key and the list of keys."""
