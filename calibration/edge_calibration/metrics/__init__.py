"""Scores on clips and on events, and thresholds that are set by them."""
