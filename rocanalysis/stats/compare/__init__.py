"""Comparing samples over the same rows: two markers, or one marker in two subgroups."""
