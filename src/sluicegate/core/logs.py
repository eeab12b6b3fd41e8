"""The operator's log, on standard error: JSON lines, or plain text for a person."""

import json
import logging
import traceback
from datetime import UTC, datetime


class _Formatter(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        # Libraries quote requests and results in their messages, so only their place is logged.
        ours = record.name.partition(".")[0] == "sluicegate"
        place = f"{record.name} reported a problem in {record.funcName}, line {record.lineno}."
        message = record.getMessage() if ours else place
        if record.exc_info and (kind := record.exc_info[0]):
            message += f"\n{''.join(traceback.format_tb(record.exc_info[2]))}{kind.__name__}"
        level = record.levelname.lower()
        if not self._as_json:
            return f"{level}: {message}"
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds")
        return json.dumps({"time": time, "level": level, "logger": record.name, "message": message})


def configure_logging(level: int = logging.WARNING, *, as_json: bool = False) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json))
    logging.basicConfig(level=logging.ERROR, handlers=[handler], force=True)
    logging.getLogger("sluicegate").setLevel(level)
