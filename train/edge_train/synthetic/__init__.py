"""Seeded video of a jointed figure making gestures, and going about its day, before a camera.

Motions are data (`gestures`, `distractors`, `vocabulary`) in the notation of `script`. `takes` strings
them together, and `film` draws the result as a cheap camera would see it.
"""
