"""Cross-validation, and the search that chooses the settings left on `auto`."""
