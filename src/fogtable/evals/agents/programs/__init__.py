"""A whole program as an agent. It is started for each game, and plays its seat over MCP."""
