"""The game protocol and the pure machinery that runs any game. No I/O."""
