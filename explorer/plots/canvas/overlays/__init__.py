"""What each kind of fit adds to the canvas, and the reference curves behind it."""
