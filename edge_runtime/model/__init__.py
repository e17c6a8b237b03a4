"""A model file, the card that describes it, and the engines that run it."""
