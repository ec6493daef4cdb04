"""Use by keyboard: the Tab order, the focus's outline, the Enter key and the list of keys."""
