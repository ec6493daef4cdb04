"""A scene as text: the scene file and its migrations, the CSV and the scripts."""
