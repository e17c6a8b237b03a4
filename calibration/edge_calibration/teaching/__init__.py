"""Teaching on the device: a small head, fitted to the features of a frozen network."""
