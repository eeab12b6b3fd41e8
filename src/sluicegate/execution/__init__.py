"""One script's life: forms, scan, token, run, workspace, skills. Private."""
