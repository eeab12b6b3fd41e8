"""Connections to MCP servers. Private."""
