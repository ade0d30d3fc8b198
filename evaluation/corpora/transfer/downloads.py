"""Send what the writers stream as a file to save."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain

from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from compressor.formats import TABLE_FORMATS, content_type, table_chunks
from compressor.formats.writers import Rows


def download(chunks: Iterable[bytes], file_name: str) -> StreamingHttpResponse:
    """The first chunk is made at once, so that a TerselyError can still become a page and not a broken file."""
    stream = iter(chunks)
    response = StreamingHttpResponse(chain([next(stream, b"")], stream), content_type=content_type(file_name))
    safe_name = re.sub(r'[\x00-\x1f\x7f/\\:*?"<>|]+', "-", file_name).lstrip(".")
    response["Content-Disposition"] = content_disposition_header(True, safe_name) or "attachment"
    response["Cache-Control"] = "private, no-store"
    return response


def table_download(format: str, stem: str, columns: Sequence[str], rows: Rows) -> StreamingHttpResponse:
    if format not in TABLE_FORMATS:
        raise Http404("There is no such format.")
    return download(table_chunks(format, columns, rows), f"{stem}.{format}")
