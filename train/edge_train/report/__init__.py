"""What a run tells its user: scores, advice and a page."""
