"""Finds personal data and secrets in a value and replaces them. Private."""
