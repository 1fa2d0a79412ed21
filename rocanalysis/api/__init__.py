"""The public functions. They check what callers pass, and leave the work to `stats` and `analysis`."""
