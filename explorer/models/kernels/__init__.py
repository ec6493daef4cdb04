"""What every kernel model shares, and kernel PCA."""
