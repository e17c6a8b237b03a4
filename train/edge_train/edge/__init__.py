"""The `edge` preset: windows cut as a stream would cut them, from pretrained weights."""
