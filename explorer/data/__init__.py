"""Tables of points: read from files, generated, and narrowed to what a model sees."""
