"""What the user works on, as one immutable value, with its edits and its text forms."""
