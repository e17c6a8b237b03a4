"""A picture of what a preset makes of a clip."""
