"""What outlasts a run: the published folder, its manifest and history, alerts, the index and verification."""
