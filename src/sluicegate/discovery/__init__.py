"""The catalogue as one caller may see it. Private."""
