import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from evaluation.projects.models import Event
from evaluation.study.design.lifecycle import close_study, open_study, pause_study
from evaluation.study.models import Rater, Rating
from evaluation.study.square import order_trials
from evaluation.study.volunteers import enrolment
from evaluation.study.volunteers.identity import make_ticket
from evaluation.study.volunteers.queries import find_rater, find_study
from tests.evaluation.study.studies import (
    CHECK,
    CODES,
    JSON,
    PRACTICE,
    Visitor,
    make_draft,
    make_rater,
    make_study,
)


@pytest.fixture
def study(project):
    return make_study(project, 4, exits=CODES)


def scores(visitor):
    return list(visitor.rater.ratings.order_by("position").values_list("score", flat=True))


def codes(page):
    return set(re.findall(r"CODE-(\w+)", page))


def test_a_volunteer_finishes_with_plain_forms(study):
    visitor = Visitor(study)
    assert "4 sentences" in visitor.page
    assert "made automatically" in visitor.join()
    assert "Sentence 1 of 4" in visitor.post("begin")
    end = visitor.rate(5, 1, 3, 4)
    assert "gold-standard" in end
    assert codes(end) == {"complete"}
    assert (visitor.rater.status, scores(visitor)) == ("complete", [5, 1, 3, 4])
    assert list(visitor.rater.ratings.order_by("position").values_list("stimulus", flat=True)) == visitor.rater.plan


def test_the_order_follows_from_the_stored_seed(study):
    rater = enrolment.enrol(study)
    ids = sorted(study.stimuli.filter(list_number=rater.list_number).values_list("pk", flat=True))
    assert rater.plan == order_trials(ids, [], [], rater.seed)
    assert rater.seed != enrolment.enrol(study).seed


def test_opening_the_link_takes_no_place(study, client):
    for path in ("", "?PROLIFIC_PID=abc", "declined/", "withdraw/", "score/"):
        assert client.get(study.volunteer_path + path, follow=True).status_code == 200
        client.head(study.volunteer_path + path)
    assert not Rater.objects.exists()


def test_consenting_twice_takes_one_place(study):
    visitor = Visitor(study)
    ticket = visitor.ticket
    visitor.join(ticket=ticket)
    visitor.join(ticket=ticket)
    assert Rater.objects.count() == 1


def test_an_unanswered_question_or_a_forged_form_takes_no_place(study):
    visitor = Visitor(study)
    assert "required" in visitor.join("")
    assert "out of date" in visitor.join(ticket=make_ticket("0" * 32))
    assert not Rater.objects.exists()


def test_a_screened_out_person_cannot_change_their_answer(study):
    visitor = Visitor(study)
    ticket = visitor.ticket
    assert codes(visitor.join("No")) == codes(visitor.join("Yes", ticket=ticket)) == {"screened_out"}
    assert "gold" not in visitor.page
    assert enrolment.count_places(study).total == 0


def test_a_score_before_the_reveal_is_refused(study):
    visitor = Visitor(study).start()
    assert "Not saved" in visitor.post("score", overall=3)
    assert (visitor.status, scores(visitor)) == (409, [])


@pytest.mark.parametrize("value", ["0", "6", "", "-1", "2.5", "three", "9" * 5000, "²"], ids=lambda value: value[:5])
def test_a_score_outside_the_scale_is_refused(study, value):
    visitor = Visitor(study).start()
    visitor.post("reveal")
    assert "Choose a score from 1 to 5" in visitor.post("score", overall=value)
    assert (visitor.status, scores(visitor)) == (400, [])


def test_another_raters_trial_is_refused(study):
    first, second = Visitor(study).start(), Visitor(study).start()
    first.post("reveal")
    second.post("reveal")
    second.post("score", ticket=first.ticket, overall=3)
    assert (second.status, Rating.objects.count()) == (403, 0)


def test_a_later_trial_cannot_be_revealed_early(study):
    visitor = Visitor(study).start()
    visitor.post("reveal", ticket=make_ticket(visitor.rater.secret, 2))
    assert (visitor.status, visitor.rater.revealed) == (409, None)


def test_a_repeat_stores_nothing_and_a_second_tab_is_told_that_the_first_score_stands(study):
    visitor = Visitor(study).start()
    ticket = visitor.ticket
    visitor.rate(4)
    assert "first score stands" not in visitor.post("score", ticket=ticket, overall=4)
    assert "first score stands" in visitor.post("score", ticket=ticket, overall=1)
    assert "Sentence 2 of 4" in visitor.post("reveal", ticket=ticket)
    assert (scores(visitor), visitor.rater.revealed) == ([4], None)


def test_the_last_score_can_be_repeated_even_after_the_study_closes(study):
    visitor = Visitor(study).start()
    visitor.rate(1, 2, 3, 4)
    close_study(study)
    assert codes(visitor.post("score", ticket=make_ticket(visitor.rater.secret, 4), overall=4)) == {"complete"}


def test_both_clocks_are_recorded(study):
    visitor = Visitor(study).start()
    Rater.objects.update(shown=timezone.now() - timedelta(seconds=600))
    visitor.post("reveal", elapsed=6900)
    visitor.post("reveal", elapsed=1)
    visitor.post("score", overall=2, elapsed=1234)
    rating = Rating.objects.get()
    assert (rating.browser_reading_ms, rating.browser_rating_ms) == (6900, 1234)
    assert rating.rating_ms < 600_000 <= rating.reading_ms


def test_the_written_out_queries_load_what_the_orm_does(study):
    rater = Rater.objects.get(pk=make_rater(study, trials=1).pk)
    stored = find_study(study.token)
    for fast, slow in ((stored, study), (find_rater(stored, rater.secret), rater)):
        for field in slow._meta.concrete_fields:
            loaded, expected = field.value_from_object(fast), field.value_from_object(slow)
            assert (loaded, type(loaded)) == (expected, type(expected))


def test_a_trial_costs_few_queries(study, django_assert_max_num_queries):
    visitor = Visitor(study).start()
    fields, path = {"ticket": visitor.ticket, "overall": 3}, study.volunteer_path
    savepoint = 2
    with django_assert_max_num_queries(4 + savepoint):
        assert visitor.client.post(f"{path}reveal/", fields, headers=JSON).json()["trial"]["compression"]
    with django_assert_max_num_queries(5 + savepoint):
        assert visitor.client.post(f"{path}score/", fields, headers=JSON).json()["trial"]["done"] == 1


def test_practice_comes_first_and_checks_decide_the_way_out(project):
    study = make_study(project, 4, {"practice": [PRACTICE], "checks": [CHECK]}, exits=CODES)
    for value, way in ((2, "complete"), (3, "failed_checks")):
        visitor = Visitor(study).start()
        assert "Practice 1 of 1" in visitor.page
        assert "Sentence 1 of 5" in visitor.rate(5)
        assert codes(visitor.rate(*[value] * 5)) == {way}
        assert (visitor.rater.status, visitor.rater.rated, visitor.rater.highest_score) == ("complete", 4, value)
    assert Rating.objects.analysed().count() == 8


def test_failing_the_checks_gives_the_finishing_code_if_there_is_no_other(project):
    study = make_study(project, 1, {"checks": [CHECK]}, exits={"complete": CODES["complete"]})
    assert codes(Visitor(study).start().rate(5, 5)) == {"complete"}


def test_separate_scales_need_both_scores_and_keep_the_comment(project):
    visitor = Visitor(make_study(project, 4, {"separate_scales": True, "trial_comments": True})).start()
    visitor.post("reveal")
    assert "&lt;b&gt;odd</textarea>" in visitor.post("score", grammar=4, comment="<b>odd")
    visitor.post("score", grammar=4, meaning=2, comment="<b>odd\0")
    stored = Rating.objects.order_by("criterion").values_list("criterion", "score", "comment")
    assert list(stored) == [("grammar", 4, "<b>odd"), ("meaning", 2, "<b>odd")]


def test_a_final_comment_is_stored_once(project):
    visitor = Visitor(make_study(project, 4, {"final_comment": True})).start()
    visitor.rate(1, 2, 3, 4)
    ticket = visitor.ticket
    assert "Your comment is saved" in visitor.post("comment", comment="Fun")
    visitor.post("comment", ticket=ticket, comment="")
    assert visitor.rater.comment == "Fun"


def test_withdrawing_erases_everything_and_frees_the_place(study):
    visitor, other = Visitor(study, "?PROLIFIC_PID=abc").start(), make_rater(study)
    trial = make_ticket(visitor.rater.secret, 2)
    visitor.rate(3)
    visitor.post("reveal")
    assert "cannot be undone" in visitor.get("withdraw/")
    assert codes(visitor.post("withdraw")) == {"withdrawn"}
    visitor.post("score", ticket=trial, overall=3)
    rater = visitor.rater
    assert (rater.participant, rater.answers, rater.plan, rater.lowest_score) == ("", {}, [], None)
    assert set(Rating.objects.values_list("rater", flat=True)) == {other.pk}
    assert enrolment.count_places(study).total == 1
    assert Event.objects.get().action == "deleted"
    assert codes(Visitor(study, "?PROLIFIC_PID=abc").page) == {"withdrawn"}


def test_a_platform_id_resumes_in_any_browser_and_takes_part_once(study):
    Visitor(study, "?PROLIFIC_PID=abc&STUDY_ID=1").start().rate(1, 2)
    second = Visitor(study, "?PROLIFIC_PID=abc")
    assert "Sentence 3 of 4" in second.page
    second.rate(3, 4)
    assert codes(Visitor(study, "?participant=ABC").page) == {"complete"}
    assert (Rater.objects.get().participant, scores(second)) == ("abc", [1, 2, 3, 4])


def test_two_platform_ids_on_one_computer_are_two_raters(study):
    visitor = Visitor(study, "?PROLIFIC_PID=abc").start()
    visitor.link = study.volunteer_path + "?PROLIFIC_PID=xyz"
    visitor.get()
    visitor.start().rate(5)
    assert list(Rater.objects.order_by("number").values_list("participant", "done")) == [("abc", 0), ("xyz", 1)]


@pytest.mark.parametrize("query", ["", "?PROLIFIC_PID={{%25PROLIFIC_PID%25}}"])
def test_it_asks_for_an_id_that_is_required_or_was_left_as_a_placeholder(project, query):
    visitor = Visitor(make_study(project, 4, id_required=not query), query)
    assert "required" in visitor.join()
    visitor.join(participant=" abc ")
    assert visitor.rater.participant == "abc"


def test_somebody_who_typed_their_id_resumes_in_another_browser_when_the_study_is_full(project):
    study = make_study(project, 4, exits=CODES, id_required=True, target_raters=1, forward_at_once=True)
    first = Visitor(study)
    first.join(participant="abc")
    first.post("begin")
    first.rate(4)
    page = Visitor(study).page
    assert 'name="participant"' in page
    assert 'http-equiv="refresh"' not in page
    assert "Sentence 2 of 4" in Visitor(study, "?participant=abc").page
    assert "url=https://platform.example/full" in Visitor(study, "?typed=1&participant=stranger").page


def test_a_full_paused_or_closed_study_has_a_kind_page_and_a_code(project):
    study = make_study(project, 4, exits=CODES, target_raters=1)
    early, late = Visitor(study), Visitor(study)
    early.start()
    assert codes(late.join()) == codes(Visitor(study).page) == {"full"}
    pause_study(study)
    assert codes(Visitor(study).page) == {"paused"}
    assert "Sentence 2 of 4" in early.rate(3)
    early.post("reveal")
    close_study(study)
    assert codes(early.post("score", overall=3)) == codes(Visitor(study).page) == {"closed"}
    assert scores(early) == [3]
    open_study(study)
    assert "Sentence 2 of 4" in early.get()
    assert codes(Visitor(study).get("declined/")) == {"declined"}


def test_a_way_out_can_redirect_at_once(project):
    study = make_study(project, 4, exits=CODES, forward_at_once=True)
    assert 'content="0; url=https://platform.example/screened_out"' in Visitor(study).join("No")


def test_a_draft_shows_nothing_of_itself(project):
    assert "has not started yet" in Visitor(make_draft(project)).page


def test_blocked_cookies_get_a_kind_page(study):
    response = Client().post(study.volunteer_path, {"ticket": Visitor(study).ticket, "answer_native_speaker": "Yes"})
    assert "Please allow a cookie" in response.text
    assert not Rater.objects.exists()


def test_arrivals_are_limited_by_the_hour(study):
    limit = enrolment.MAX_ARRIVALS_AN_HOUR
    Rater.objects.bulk_create(Rater(study=study, number=number, secret=str(number)) for number in (1, limit))
    visitor = Visitor(study)
    ticket = visitor.ticket
    assert "A lot of people" in visitor.join()
    Rater.objects.update(consented=timezone.now() - timedelta(minutes=61))
    assert "What to do" in visitor.join(ticket=ticket)


def test_a_rater_who_finishes_while_places_are_counted_counts_once(study):
    waiting = [make_rater(study, trials=1)]

    def finish_before_a_second_query(execute, *query):
        if queries and waiting:
            Rater.objects.filter(pk=waiting.pop().pk).update(status=Rater.Status.COMPLETE)
        queries.append(query)
        return execute(*query)

    queries = []
    with connection.execute_wrapper(finish_before_a_second_query):
        assert enrolment.count_places(study).total == 1
