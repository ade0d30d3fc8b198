"""Recruiting platforms, shared browsers, and the ways out of a study."""

import html
import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from evaluation.study.design.checks import find_warnings
from evaluation.study.design.files import describe, load_study
from evaluation.study.design.lifecycle import close_study, open_study
from evaluation.study.design.stimuli import gather
from evaluation.study.exports.rows import payment_rows
from evaluation.study.models import Rater, Rating, Study
from evaluation.study.monitoring.exclusions import exclude_raters, include_raters
from evaluation.study.protocol import Protocol
from evaluation.study.results.procedure import procedure
from evaluation.study.volunteers.enrolment import enrol
from tests.evaluation.study.studies import CHECK, CODES, Visitor, make_draft, make_rater, make_study, url, wording_data

REFRESH = 'http-equiv="refresh"'


def test_a_platforms_replacement_takes_the_place_of_the_idlest_until_enough_have_finished(project):
    study = make_study(project, 1, exits=CODES, target_raters=4)
    first = [Visitor(study, f"?PROLIFIC_PID=p{number}").start() for number in range(4)]
    for minutes, gone in ((9, first[2]), (5, first[1])):
        Rater.objects.filter(pk=gone.rater.pk).update(last_seen=timezone.now() - timedelta(minutes=minutes))
    assert "CODE-full" in Visitor(study).page
    second = [Visitor(study, f"?PROLIFIC_PID=q{number}").start() for number in range(2)]
    assert sorted(each.rater.list_number for each in second) == [2, 3]
    for visitor in (first[0], first[3], *second):
        visitor.rate(3)
    assert "CODE-full" in Visitor(study, "?PROLIFIC_PID=late").page


@pytest.mark.parametrize("blank", ["{id}", "XXXX"])
def test_the_id_goes_into_the_address_of_a_way_out(project, blank):
    address = f"https://uni.example/webstudy_credit.aspx?credit_token=XXXX&survey_code={blank}"
    study = make_study(project, 1, exits={"complete": {"code": "", "url": address}}, id_parameter="id")
    end = Visitor(study, "?id=12%263").start().rate(3)
    assert "credit_token=XXXX&survey_code=12%263" in html.unescape(end)


def test_the_address_bar_keeps_the_id_for_another_browser_and_the_table_shows_it(project, researcher_client):
    study = make_study(project, 4)
    first = Visitor(study, "?PROLIFIC_PID=abc123").start()
    first.rate(2)
    address = first.responses[-1].wsgi_request.get_full_path()
    assert "Sentence 2 of 4" in Visitor(study, address.removeprefix(study.volunteer_path)).page
    assert "<code>abc123</code>" in researcher_client.get(url(study, "raters/")).text


def test_declining_on_a_shared_browser_shows_nothing_of_the_last_volunteer(project):
    study = make_study(project, 1, exits=CODES)
    visitor = Visitor(study, "?PROLIFIC_PID=first").start()
    visitor.rate(3)
    assert "declined/?PROLIFIC_PID=second" in visitor.get("?PROLIFIC_PID=second")
    for page, says in (("declined/?PROLIFIC_PID=second", "stored nothing about you"), ("declined/", "just now")):
        assert says in visitor.get(page)
        assert "CODE-declined" in visitor.page
        assert "CODE-complete" not in visitor.page
        assert "withdraw" not in visitor.page.lower()


def link_in(page, step):
    return html.unescape(re.search(f'"/s/[^/]+/({step}/[^"]*)"', page)[1])


def come_next(visitor, query):
    """Somebody else starts the study in the same browser."""
    visitor.link = visitor.study.volunteer_path + query
    visitor.get()
    return visitor.start()


@pytest.mark.parametrize(
    ("first", "statuses"), [("?PROLIFIC_PID=first", ["withdrawn", "active"]), ("", ["active"] * 2)]
)
def test_a_page_left_open_never_withdraws_the_next_volunteer(project, first, statuses):
    visitor = Visitor(make_study(project, 4), first).start()
    link = link_in(visitor.page, "withdraw")
    if "Withdraw and erase" in come_next(visitor, "?PROLIFIC_PID=second").get(link):
        visitor.client.post(visitor.study.volunteer_path + link, {"ticket": visitor.ticket})
    assert list(Rater.objects.order_by("number").values_list("status", flat=True)) == statuses


def test_a_page_left_open_keeps_its_own_comment_and_shows_nothing_of_the_next_volunteer(project):
    study = make_study(project, 1, {"final_comment": True}, exits=CODES)
    visitor = Visitor(study, "?PROLIFIC_PID=first").start()
    link, sent = link_in(visitor.rate(3), "comment"), {"ticket": visitor.ticket, "comment": "Mine"}
    come_next(visitor, "?PROLIFIC_PID=second").rate(4)
    refusal = visitor.post("comment", **sent)
    assert ("Mine" in refusal, "CODE" in refusal, "withdraw" in refusal) == (True, False, False)
    visitor.client.post(study.volunteer_path + link, sent)
    assert list(Rater.objects.order_by("number").values_list("comment", flat=True)) == ["Mine", ""]


@pytest.mark.parametrize("query", ["", "?PROLIFIC_PID={{%25PROLIFIC_PID%25}}"])
def test_a_browser_that_gave_an_id_is_asked_for_one_again(project, query):
    visitor = Visitor(make_study(project, 1, exits=CODES, id_required=not query), "?PROLIFIC_PID=first").start()
    visitor.rate(3)
    visitor.link = visitor.study.volunteer_path + query
    assert ('name="participant"' in visitor.get(), "CODE-complete" in visitor.page) == (True, False)
    assert "CODE-complete" in visitor.join(participant="first")


def test_an_id_finds_its_own_page_after_an_error_or_a_withdrawal(project):
    visitor = Visitor(make_study(project, 1, exits=CODES, id_required=True), "?PROLIFIC_PID=first").start()
    come_next(visitor, "?PROLIFIC_PID=second").rate(3)
    assert "Sentence 1 of 1" in visitor.get("reveal/?PROLIFIC_PID=first")
    visitor.get("withdraw/")
    visitor.post("withdraw")
    visitor.link = visitor.study.volunteer_path
    visitor.get()
    assert "CODE-withdrawn" in visitor.join(participant="first")


def test_a_replacement_gets_in_by_either_parameter(project):
    study = make_study(project, 1, exits=CODES, target_raters=1)
    Visitor(study, "?participant=gone").start()
    assert "I agree" in Visitor(study, "?participant=next").page


def test_a_redirect_at_once_leaves_a_way_to_withdraw(project):
    visitor = Visitor(make_study(project, 1, exits=CODES, forward_at_once=True), "?PROLIFIC_PID=abc").start()
    assert REFRESH in visitor.rate(3)
    assert REFRESH not in visitor.get()
    assert "Withdraw and erase" in visitor.page
    visitor.get("withdraw/")
    assert "url=https://platform.example/withdrawn" in visitor.post("withdraw")


def test_a_final_comment_is_kept_after_closing_and_a_second_is_given_back(project):
    study = make_study(project, 1, {"final_comment": True})
    visitor = Visitor(study).start()
    visitor.rate(3)
    ticket = visitor.ticket
    close_study(study)
    assert "Your comment is saved" in visitor.post("comment", comment="Too long")
    page = visitor.post("comment", ticket=ticket, comment="And <dull>")
    assert ("Not saved" in page, "And &lt;dull&gt;" in page, visitor.rater.comment) == (True, True, "Too long")


def test_the_payment_list_tells_of_closing_and_of_exclusions(project):
    study = make_study(project, 4)
    done, _, gone = (make_rater(study, trials=n, participant=name) for name, n in (("a", 4), ("b", 3), ("c", 1)))
    exclude_raters(study, [done.pk], "Random", None)
    close_study(study)
    long_ago = timezone.now() - timedelta(days=9)
    Study.objects.update(closed=long_ago)
    Rater.objects.update(last_seen=long_ago)
    Rater.objects.filter(pk=gone.pk).update(last_seen=long_ago - timedelta(hours=1))
    assert [row[:2] + row[4:] for row in payment_rows(Study.objects.get())] == [
        ["a", "complete", 4, True, "Random"],
        ["b", "stopped_by_close", 3, False, ""],
        ["c", "timed_out", 1, False, ""],
    ]


def test_closing_asks_first_and_says_whom_it_stops(project, researcher_client):
    study = make_study(project, 4)
    make_rater(study), make_rater(study, trials=1)
    page = researcher_client.get(url(study, "close/")).text
    assert ("stopped at once: 1" in page, "0 to 1 finished" in page, Study.objects.get().status) == (True, True, "open")
    researcher_client.post(url(study, "close/"))
    assert Study.objects.get().status == "closed"


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize(("query", "exits"), [("?PROLIFIC_PID=abc", {}), ("", CODES)], ids=["id", "codes"])
def test_by_default_a_platforms_rater_who_does_not_qualify_finishes_and_is_excluded(project, query, exits, language):
    protocol = Protocol.of().in_language(language)
    study = make_study(project, 1, protocol, exits=exits, target_raters=1)
    yes, no = protocol.questions[0]["choices"]
    visitor = Visitor(study, query)
    visitor.join(no)
    visitor.post("begin")
    assert ("CODE-complete" in visitor.rate(3)) == bool(exits)
    assert (visitor.rater.outcome, visitor.rater.excluded, Rating.objects.analysed().count()) == ("complete", True, 0)
    assert make_rater(study, answers={"native_speaker": yes}).list_number == visitor.rater.list_number
    assert "1 rater answered otherwise, and we excluded them." in procedure(study)
    include_raters(study, [visitor.rater.pk], None)
    assert ("we excluded none of them." in procedure(study), "Only those who" in procedure(study)) == (True, False)


def test_a_default_study_warns_of_nothing_on_prolific_and_still_screens_a_plain_link(project, researcher_client):
    study = make_draft(project, 24, Protocol.of(), id_required=True)
    assert [each for each in find_warnings(gather(study)) if "Prolific" in each.message] == []
    assert "notice warning" not in researcher_client.get(url(study, "recruitment/")).text
    open_study(study)
    assert enrol(study, answers={"native_speaker": "No"}).status == "screened_out"
    make_rater(study, participant="abc", answers={"native_speaker": "Yes"})
    assert "Only those who answered “Yes” to “Are you a native speaker of English?” took part." in procedure(study)


def test_a_design_of_the_first_version_goes_on_screening_a_platforms_raters(project):
    design = describe(make_draft(project, 1, Protocol.of())) | {"version": 1}
    del design["protocol"]["screens_platforms"]
    study, _ = load_study(project, json.dumps(design).encode(), "design.json")
    open_study(study)
    assert enrol(study, participant="abc", answers={"native_speaker": "No"}).status == "screened_out"


def test_the_defaults_and_warnings_fit_prolifics_rules(project, researcher_client):
    study = make_draft(project, 24, {"checks": [CHECK]}, exits=CODES)

    def cautions():
        return [each.message for each in find_warnings(gather(Study.objects.get())) if "Prolific" in each.message]

    one_check, screening = cautions()
    assert ("only after two" in one_check, "screens people out" in screening) == (True, True)
    assert "only after two" in researcher_client.get(url(study, "recruitment/")).text
    second = {f"checks-1-{name}": value for name, value in (CHECK | {"accepted": "1"}).items()}
    researcher_client.post(url(study, "wording/"), wording_data(study.protocol) | second)
    assert (Study.objects.get().protocol.failures_allowed, cautions()) == (1, [screening])
