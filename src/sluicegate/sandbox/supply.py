"""Chooses where scripts run."""

from sluicegate.sandbox.job import Sandboxes
from sluicegate.sandbox.settings import SandboxSettings


def sandbox_supply(settings: SandboxSettings, *, warm: bool) -> Sandboxes:
    """Unless `warm`, no sandbox starts before a script needs it."""
    from sluicegate.sandbox.pool import Pool

    return Pool(settings, warm=warm)
