import logging
import traceback

from django.conf import settings
from django.db import OperationalError


class PrivateFormatter(logging.Formatter):
    """Says where a failure happened, without the URL or the exception's text: both can hold tokens, names and ids."""

    def format(self, record: logging.LogRecord) -> str:
        if settings.DEBUG:
            return super().format(record)
        lines = [f"{self.formatTime(record)} {record.levelname} {record.name}: {self._summary(record)}"]
        if record.exc_info and (error := record.exc_info[1]):
            lines += [frame.rstrip() for frame in traceback.format_tb(error.__traceback__)]
            lines.append(repr(error) if isinstance(error, OperationalError | OSError) else type(error).__name__)
        return "\n".join(lines)

    def _summary(self, record: logging.LogRecord) -> str:
        request = getattr(record, "request", None)
        if request is None:
            return record.getMessage()
        match = getattr(request, "resolver_match", None)
        route = f"/{match.route}" if match else "an unknown route"
        return f"{getattr(record, 'status_code', '')} on {getattr(request, 'method', '')} {route}"
