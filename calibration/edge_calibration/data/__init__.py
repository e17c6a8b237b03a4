"""Data sets: labelled clips and annotated videos, their tables and their splits."""
