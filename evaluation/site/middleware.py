import errno
import logging
from collections.abc import Callable

from django.conf import settings
from django.contrib import messages
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from compressor.errors import WARN
from evaluation.projects.responses import problem

Handler = Callable[[HttpRequest], HttpResponse]
logger = logging.getLogger(__name__)

DISK_REFUSALS = (errno.ENOSPC, errno.EDQUOT, errno.EACCES, errno.EROFS)
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'"
)


def protective_headers(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.setdefault("Cache-Control", "private, no-cache")
        response.setdefault("X-Robots-Tag", "noindex")
        return response

    return middleware


def refuse_bad_requests(get_response: Handler) -> Handler:
    """Refuse a body past the limit before reading it, and NUL in a URL, which PostgreSQL cannot look up."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return problem(request, 400, "That address is not valid", "It holds a NUL character.")
        length = request.META.get("CONTENT_LENGTH") or ""
        size = int(length) if length.isdecimal() else 0
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if size > limit and request.content_type == "multipart/form-data" and request.user.is_authenticated:
            limit = settings.MAX_UPLOAD_BYTES
        if size > limit:
            return problem(request, 413, "That is too large", f"The limit is {limit // 2**20} MB. Nothing was saved.")
        return get_response(request)

    return middleware


def show_file_warnings(get_response: Handler) -> Handler:
    """Only the first of each kind is shown: a page may read a file twice, and a zip may hold hundreds."""

    def middleware(request: HttpRequest) -> HttpResponse:
        shown: set[type[Warning]] = set()

        def show(warning: Warning) -> None:
            if type(warning) not in shown:
                shown.add(type(warning))
                messages.warning(request, str(warning))

        earlier = WARN.set(show)
        try:
            return get_response(request)
        finally:
            WARN.reset(earlier)

    return middleware


class StorageFailure(MiddlewareMixin):
    """A full disk, a locked folder or an absent database gets a page that says the truth: not saved, try again."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        disk_refuses = isinstance(error, OSError) and error.errno in DISK_REFUSALS
        if not disk_refuses and not isinstance(error, OperationalError | InterfaceError):
            return None
        logger.error("Storage is unavailable: %s", getattr(error, "strerror", None) or str(error).partition("\n")[0])
        if request.method == "POST":
            title, message = "Not saved: please try again", "The server could not store this just now."
        else:
            title, message = "Please try again", "The server could not reach its storage just now."
        response = problem(request, 503, title, f"{message} Everything that you saved before is safe.", retry=True)
        response["Retry-After"] = "5"
        return response
