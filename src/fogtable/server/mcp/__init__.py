"""The MCP tools, over HTTP and over stdio."""
