"""What a person can set going: recording, teaching and tuning."""
