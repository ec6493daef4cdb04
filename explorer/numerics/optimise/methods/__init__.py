"""The optimisers, each with its steps, its safe α, its explanation and its script."""
