"""Values and errors that all parts share. Private."""
