"""What the scripts that repeat a fit are made of, in any language."""
