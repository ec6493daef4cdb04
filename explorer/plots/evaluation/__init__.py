"""Plots that judge a classifier: its ROC curve and its loss."""
