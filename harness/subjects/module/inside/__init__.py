"""What runs in the subject's own interpreter, confined. It keeps to the syntax of CPython 3.13."""
