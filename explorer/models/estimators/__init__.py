"""Models that scikit-learn fits. It is imported only when one of them is first fitted."""
