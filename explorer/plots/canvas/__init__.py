"""The canvas: the points, the field behind them, and what each model adds."""
