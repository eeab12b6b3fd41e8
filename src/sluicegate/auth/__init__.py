"""Clients, tokens and scopes. Private."""
