"""The parts of a study's report. Each topic has a `contribute(view)` that returns what it adds."""
