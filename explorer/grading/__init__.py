"""Marks students' files against a teacher's lesson."""
