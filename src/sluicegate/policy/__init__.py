"""Access policies, decided by OPA. Private."""
