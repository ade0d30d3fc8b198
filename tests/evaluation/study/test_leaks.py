import html
import re

from evaluation.study.models import Stimulus
from tests.evaluation.study.studies import CHECK, CODES, DROPS, JSON, Visitor, make_study


def test_no_response_leaks_a_name_or_a_hidden_text(project):
    study = make_study(project, 8, {"checks": [CHECK]}, exits=CODES)
    names = [*DROPS, study.name, "gold", "accepted", "condition", "stimulus", "CODE-", "platform.example"]
    compressions = set(study.stimuli.values_list("compression", flat=True))
    visitor, seen = Visitor(study).start(), 0
    assert len(compressions) == 33

    def check_responses(allowed=None):
        nonlocal seen
        texts = [html.unescape(f"{each.serialize_headers()} {each.cookies} {each.text}") for each in visitor.responses]
        for text in texts[seen:]:
            assert [name for name in names if name.lower() in text.lower()] == []
            assert {compression for compression in compressions if compression in text} <= {allowed}
            assert "://" not in text
        assert allowed is None or allowed in texts[-1]
        seen = len(texts)

    def post_as_script(step, **fields):
        path = f"{study.volunteer_path}{step}/"
        visitor.responses.append(visitor.client.post(path, {"ticket": ticket, **fields}, headers=JSON))

    markup = set()
    for stimulus in map(Stimulus.objects.in_bulk().get, visitor.rater.plan):
        visitor.get("withdraw/")
        visitor.get()
        ticket = visitor.ticket
        visitor.post("score", overall=1)
        post_as_script("score", overall=1)
        post_as_script("begin")
        check_responses()
        post_as_script("reveal")
        page = visitor.post("reveal")
        check_responses(stimulus.compression)
        for text in (ticket, stimulus.compression, stimulus.original):
            page = page.replace(text, "")
        markup.add(re.sub(r'Sentence \d+|value="\d+" max', "", page))
        post_as_script("score", overall=1)
        check_responses()
    assert len(markup) == 1
    assert list(visitor.client.cookies) == ["tersely_rater"]
    assert not any(name in visitor.get().lower() for name in DROPS)
