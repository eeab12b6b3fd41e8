"""Chooses where scripts run."""

from sluicegate.sandbox.job import Sandboxes
from sluicegate.sandbox.pool import Pool
from sluicegate.sandbox.remote import Runners
from sluicegate.sandbox.settings import SandboxSettings


def sandbox_supply(settings: SandboxSettings, *, warm: bool) -> Sandboxes:
    """Unless `warm`, no sandbox starts before a script needs it."""
    if settings.runners:
        return Runners(settings.runners, settings.isolation)
    return Pool(settings, warm=warm)
