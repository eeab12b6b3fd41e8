"""The gRPC, MCP and HTTP front doors. Private."""
