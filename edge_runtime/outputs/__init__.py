"""Where reports go: the terminal, MQTT, webhooks, commands and saved clips."""
