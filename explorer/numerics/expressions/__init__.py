"""Typed expressions: parsing, evaluating, differentiating and printing them."""
