"""Lessons, data sets, icons and script templates."""
