"""Judging a classifier: its decision threshold, its metrics, and what the panel says of them."""
