"""Writes a scene to a file, as a picture or as text."""
