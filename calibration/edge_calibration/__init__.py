"""Recordings with known answers, and judging a model by them. Runs on the device."""
