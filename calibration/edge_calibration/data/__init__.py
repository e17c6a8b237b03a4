"""Data sets: labelled clips and streams, their tables and their splits."""
