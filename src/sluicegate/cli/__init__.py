"""The `sluicegate` command. Private."""
