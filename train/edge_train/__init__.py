"""Training: networks, augmentation, the loop and rendered gestures. Needs the train extra."""
