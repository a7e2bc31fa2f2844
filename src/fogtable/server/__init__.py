"""HTTP and MCP in front of the service."""
