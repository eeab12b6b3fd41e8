"""The `[limits]` and `[workspace]` sections."""

from pydantic import Field

from sluicegate.core.settings import Settings


class LimitSettings(Settings):
    """What one execution may use. Its time and memory are under `[sandbox]`."""

    max_script_kb: int = Field(default=256, ge=1, le=1024)  # and as much again for its `args`
    max_output_kb: int = Field(default=1024, ge=1, le=8192)
    max_result_kb: int = Field(default=4096, ge=1, le=16384)
    max_calls: int = Field(default=10_000, ge=1)  # tool calls and file operations
    max_concurrent_calls: int = Field(default=16, ge=1)  # further calls wait their turn
    # Work in progress at one time. Past these the answer is 429.
    executions_per_principal: int = Field(default=200, ge=1)
    direct_calls: int = Field(default=512, ge=1)
    direct_calls_per_principal: int = Field(default=64, ge=1)


class WorkspaceSettings(Settings):
    """What one principal may keep."""

    quota_mb: int = Field(default=256, ge=0)
    max_files: int = Field(default=10_000, ge=0)  # folders too
