"""Reports to an MQTT broker and Home Assistant. Needs the mqtt extra."""
