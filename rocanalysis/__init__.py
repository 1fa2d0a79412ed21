"""ROC analysis, from a table of test results to a finished study report."""

__version__ = "0.1.0"
