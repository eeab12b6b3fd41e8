"""The database and the keys. Private."""
