"""Tables of data: reading and generating them, and turning their columns into features."""
