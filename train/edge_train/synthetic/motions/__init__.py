"""What the figure does, written as data."""
