"""The models and their settings: data and settings in, a stream of fits out."""
