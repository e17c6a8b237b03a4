"""The continuous controls: a dial and a slider, which follow a hand without the network."""
