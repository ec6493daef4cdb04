"""Click points onto a canvas and watch models learn them."""
