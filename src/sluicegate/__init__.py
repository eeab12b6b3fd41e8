"""A policy and security gateway for AI agents that use MCP servers."""
