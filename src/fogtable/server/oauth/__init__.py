"""Signing in to `/mcp/chat` by OAuth, for hosts that cannot send a token."""
