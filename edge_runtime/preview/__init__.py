"""A web page that shows what the recogniser sees. Needs the preview extra."""
