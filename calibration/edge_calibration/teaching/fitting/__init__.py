"""Fitting the head, and scoring it by cross-validation."""
