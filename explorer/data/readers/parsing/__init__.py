"""From rows of text cells to a table: its header, totals, numbers, units and labels."""
