"""Hosted play: what REST, MCP, pages and house bots all call. It never names a game."""
