"""The built-in course, and the goals that lessons set."""
