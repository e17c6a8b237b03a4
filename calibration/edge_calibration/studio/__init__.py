"""`run`, with a page that records, teaches and tunes. Needs the preview extra."""
