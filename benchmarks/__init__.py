"""The measurements behind docs/results.md. They are not installed with the package."""
