"""Typesets LaTeX: formulas alone, with coloured symbols, and within the user's text."""
