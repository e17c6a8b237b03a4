"""What the studio keeps on disk: takes, models and the settings file."""
