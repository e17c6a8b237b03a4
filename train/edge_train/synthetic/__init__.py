"""Seeded video of a jointed figure making gestures, and going about its day, before a camera.

`motions` holds what it does as data, `takes` strings motions together, and `film` draws the result
as a cheap camera would see it.
"""
