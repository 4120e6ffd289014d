"""Scoring. Metrics are pure functions of text, and nothing here imports torch."""
