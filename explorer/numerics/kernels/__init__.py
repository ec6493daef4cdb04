"""Kernels, their Gram matrices and feature maps, and kernel PCA."""
