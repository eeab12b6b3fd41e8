"""The append-only log. Private."""
