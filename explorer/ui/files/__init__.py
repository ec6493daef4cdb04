"""Opening, saving and autosaving."""
