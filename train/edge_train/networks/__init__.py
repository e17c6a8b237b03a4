"""Each preset's Keras network."""
