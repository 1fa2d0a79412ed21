"""Scenarios with known truth in, the accuracy of the estimators and the coverage of the bands out."""
