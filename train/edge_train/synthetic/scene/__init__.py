"""How it is drawn: a body, a room, a lens and a sensor."""
