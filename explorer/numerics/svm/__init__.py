"""The SVM's dual problem and its solvers."""
