"""Settings."""

from sluicegate.core.settings import Settings


class AuditSettings(Settings):
    pass
