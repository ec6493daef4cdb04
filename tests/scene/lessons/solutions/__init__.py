"""One module for each lesson of the course, which says how its steps are solved."""
