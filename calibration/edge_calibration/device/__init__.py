"""Checks of a model on the device: parity with the trainer, and speed."""
