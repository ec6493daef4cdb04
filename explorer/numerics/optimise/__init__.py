"""The costs of regression, the optimisers that minimise them, and when a run ends."""
