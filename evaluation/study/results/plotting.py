from typing import TYPE_CHECKING

from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

if TYPE_CHECKING:
    from evaluation.stats.figures import Plot

# Matplotlib's SVG is styled inline. The file is a document of its own, and may still load and run nothing.
SVG_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


def plot_response(request: HttpRequest, plot: "Plot", format: str, name: str) -> HttpResponse:
    """The plot as SVG or PDF, as study/results/plot.html asks for it: `dark`, `narrow` or `download`."""
    from evaluation.stats.figures import MEDIA_TYPES, Look, render

    if format not in MEDIA_TYPES:
        raise Http404
    content = render(plot, format, Look(dark="dark" in request.GET, narrow="narrow" in request.GET))
    response = HttpResponse(content, content_type=MEDIA_TYPES[format])
    file_name = f"{slugify(name) or 'plot'}.{format}"
    response["Content-Disposition"] = content_disposition_header("download" in request.GET, file_name) or ""
    if format == "svg":
        response["Content-Security-Policy"] = SVG_POLICY
    return response
