"""Whatever stopped a call, as an error that is truthful about whether the call ran."""

import asyncio
import logging

from sluicegate.core.errors import Code, GatewayError, internal_error
from sluicegate.core.model import Trail

log = logging.getLogger(__name__)


def as_gateway_error(cause: BaseException, trail: Trail) -> GatewayError:
    if isinstance(cause, GatewayError):
        error = cause
    else:
        cancelled = isinstance(cause, asyncio.CancelledError)
        error = (
            GatewayError(Code.CANCELLED, "The call was cancelled.")
            if cancelled
            else internal_error(cause, log)
        )
        if trail.intent_recorded:
            error = error.replace(executed="unknown")

    if trail.answered and error.code is not Code.TOOL_ERROR:
        # Repeating the call would repeat what it did.
        note = "The call has run, and only its result is withheld."
        return error.replace(message=f"{error.message} {note}", executed="yes", retryable=False)
    return error
