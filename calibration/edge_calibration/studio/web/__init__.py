"""The page, its requests, and what it is told."""
