"""What the pages are made of. The server serves it, and `replay` packs a game's page in a file."""
