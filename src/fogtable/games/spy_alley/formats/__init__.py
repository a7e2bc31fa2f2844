"""The JSON that callers send and read."""
