"""How often each interval and band holds the true value. Run as `python -m benchmarks.intervals`."""
