"""Plots of a kernel, its feature space and the SVM's dual."""
