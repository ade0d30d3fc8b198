"""Who is asking: a cookie of the study's own, and perhaps an id from a recruiting platform."""

import hmac
import re
from collections.abc import Callable
from functools import wraps
from urllib.parse import urlencode

from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse
from django.utils import translation
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from evaluation.projects.access import View, public

from ..models import Rater, Study
from .enrolment import find_participant
from .queries import find_rater, find_study

COOKIE = "tersely_rater"
COOKIE_DAYS = 180
# Anything but a placeholder that the platform did not fill in, such as {{%PROLIFIC_PID%}} or [id].
PARTICIPANT_ID = re.compile(r"\A[^\x00-\x1f{}\[\]%]{1,100}\Z")
page_or_form = require_http_methods(["GET", "HEAD", "POST"])


def read_secret(request: HttpRequest) -> str:
    secret = request.COOKIES.get(COOKIE, "")
    return secret if re.fullmatch("[0-9a-f]{32}", secret) else ""


def set_secret(response: HttpResponse, study: Study, secret: str) -> HttpResponse:
    response.set_cookie(
        COOKIE,
        secret,
        max_age=COOKIE_DAYS * 24 * 3600,
        path=study.volunteer_path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def identify(request: HttpRequest, token: str) -> tuple[Study, Rater | None]:
    """The study of a link, and the rater whose cookie this browser holds."""
    study, secret = find_study(token), read_secret(request)
    if study is None:
        raise Http404
    return study, find_rater(study, secret) if secret else None


def volunteer_page(view: Callable[[HttpRequest, Study, Rater | None], HttpResponse]) -> View:
    """The view gets what `identify` finds, and speaks the study's language."""

    @public
    @csrf_exempt
    @page_or_form
    @wraps(view)
    def page(request: HttpRequest, token: str) -> HttpResponse:
        study, rater = identify(request, token)
        with translation.override(study.protocol.language):
            return view(request, study, rater)

    return page


def own_link(study: Study, participant: str, flag: str = "", page: str = "") -> str:
    """An id stays in the address, so that it comes along when the address is opened in another browser."""
    query = "&".join(filter(None, [participant and urlencode({study.id_parameter: participant}), flag]))
    return study.volunteer_path + page + (query and f"?{query}")


def is_from_platform(request: HttpRequest, study: Study) -> bool:
    """Its link brought an id, as against the form by which somebody looks for their place."""
    return bool(read_participant(request, study)) and "typed" not in request.GET


def read_participant(request: HttpRequest, study: Study) -> str:
    values = (request.GET.get(name, "").strip() for name in (study.id_parameter, "participant"))
    return next(filter(PARTICIPANT_ID.match, values), "")


def addressed_rater(request: HttpRequest, study: Study, rater: Rater | None) -> Rater | None:
    """An id in the address outranks the cookie, which on a shared computer may have become somebody else's."""
    participant = read_participant(request, study)
    if not participant or (rater and rater.participant == participant):
        return rater
    return find_participant(study, participant)


def make_mark(secret: str) -> str:
    """Tells whose page a link stood on. It is no ticket, since addresses are kept in histories and logs."""
    return _signed(secret, "mark")[:8]


def must_ask_for_id(request: HttpRequest, study: Study) -> bool:
    """Also where the link should have brought an id and did not, since the person would otherwise go unpaid."""
    is_expected = study.id_required or study.id_parameter in request.GET or "participant" in request.GET
    return is_expected and not read_participant(request, study)


def make_ticket(secret: str, position: int = 0) -> str:
    """Names one trial of one rater, or with 0 their other forms. No other site can forge it, so it stops CSRF too."""
    return f"{position}.{_signed(secret, str(position))[:20]}"


def _signed(secret: str, text: str) -> str:
    return hmac.new(secret.encode(), text.encode(), "sha256").hexdigest()


def read_ticket(request: HttpRequest, secret: str) -> int | None:
    """The position that a posted ticket names, or None if it is not this rater's."""
    match = re.fullmatch(r"([0-9]{1,6})\.[0-9a-f]{20}", request.POST.get("ticket", ""))
    return int(match[1]) if match and hmac.compare_digest(match[0], make_ticket(secret, int(match[1]))) else None
