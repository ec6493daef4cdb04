"""The lessons' side panel, and the dialog for writing one."""
