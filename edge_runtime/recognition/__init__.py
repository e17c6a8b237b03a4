"""From frames to events: a sliding window, the spotter and the event filter."""
