"""Parses rows of text cells into a table: its header, totals, numbers, units and labels."""
