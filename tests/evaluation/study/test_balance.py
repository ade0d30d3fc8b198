"""Lists stay even under bursts, drop-outs and races."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from threading import Barrier

import pytest
from django.db import connection
from django.utils import timezone

from compressor.errors import TerselyError
from evaluation.study.design.lifecycle import open_study
from evaluation.study.models import Rater, Rating
from evaluation.study.monitoring.exclusions import exclude_raters
from evaluation.study.volunteers.enrolment import NoPlaceError, count_places, enrol, withdraw
from evaluation.study.volunteers.trials import reveal, score
from tests.evaluation.study.studies import make_draft, make_rater, make_study


def at_once(*calls):
    """Each call's result, or its TerselyError."""
    barrier = Barrier(len(calls))

    def run(call):
        with closing(connection):
            barrier.wait()
            try:
                return call()
            except TerselyError as error:
                return error

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))


def time_out(*raters):
    Rater.objects.filter(pk__in=[rater.pk for rater in raters]).update(last_seen=timezone.now() - timedelta(days=1))


def test_a_time_out_frees_a_place_and_the_late_returner_keeps_theirs(project):
    study = make_study(project, 4, target_raters=4)
    raters = [make_rater(study, trials=trials) for trials in (4, 4, 2, 4)]
    with pytest.raises(NoPlaceError, match="full"):
        enrol(study)
    time_out(*raters)
    assert enrol(study).list_number == 3
    late = enrol(study, secret=raters[2].secret)
    reveal(late, 3)
    assert score(late, 3, {"overall": 1})
    assert (late.list_number, late.plan, late.ratings.count()) == (3, raters[2].plan, 3)


def test_an_exclusion_frees_a_place(project):
    study = make_study(project, 4)
    raters = [make_rater(study) for _ in range(4)]
    exclude_raters(study, [raters[1].pk], "Did not read", None)
    assert enrol(study).list_number == 2


def test_blocks_fill_in_turn(project):
    study = make_study(project, 9, block_size=5)
    raters = [enrol(study) for _ in range(8)]
    assert [(rater.list_number, len(rater.plan)) for rater in raters] == [(n, 5 if n < 5 else 4) for n in range(1, 9)]


@pytest.mark.parametrize("seed", range(3))
def test_drop_outs_among_a_trickle_of_arrivals_leave_the_lists_even(project, seed):
    study, generator, under_way = make_study(project, 1, target_raters=20), random.Random(seed), []
    while count_places(study).finished.total() < 20:
        if generator.random() < 0.6 and count_places(study).total < 20:
            under_way.append(enrol(study))
        elif under_way:
            rater = under_way.pop(generator.randrange(len(under_way)))
            time_out(rater) if generator.random() < 0.3 else make_rater(study, secret=rater.secret)
    assert count_places(study).finished == dict.fromkeys((1, 2, 3, 4), 5)


@pytest.mark.parametrize("seed", range(3))
def test_with_no_cap_replacements_fill_the_lists_of_those_who_timed_out(project, seed):
    study, generator, finished = make_study(project, 1), random.Random(seed), 0
    while finished < 22:
        wave = [enrol(study) for _ in range(22 - finished)]
        for rater in wave:
            time_out(rater) if generator.random() < 0.3 else make_rater(study, secret=rater.secret)
        finished = count_places(study).finished.total()
    assert sorted(count_places(study).finished.values()) == [5, 5, 6, 6]


@pytest.mark.django_db(transaction=True)
class TestRaces:
    def test_a_burst_never_overfills_the_study(self, project):
        study = make_study(project, 4, target_raters=8)
        results = at_once(*[lambda: enrol(study)] * 14)
        assert Counter(getattr(each, "list_number", None) for each in results) == {1: 2, 2: 2, 3: 2, 4: 2, None: 6}

    @pytest.mark.parametrize("identity", [{"secret": "a" * 32}, {"participant": "abc"}])
    def test_one_person_gets_one_place(self, project, identity):
        study = make_study(project, 4)
        assert set(at_once(*[lambda: enrol(study, **identity)] * 6)) == {Rater.objects.get()}

    def test_one_of_several_scores_for_a_trial_stands(self, project):
        reveal(enrol(make_study(project, 4)), 1)
        tabs = {value: Rater.objects.get() for value in range(1, 6)}
        stored = at_once(
            *(lambda tab=tab, value=value: score(tab, 1, {"overall": value}) for value, tab in tabs.items())
        )
        assert (stored.count(True), Rating.objects.get().score) == (1, stored.index(True) + 1)
        assert Rater.objects.get().done == 1

    def test_no_score_outlives_a_withdrawal(self, project):
        rater = enrol(make_study(project, 4))
        reveal(rater, 1)
        withdraw(Rater.objects.get())
        assert not score(rater, 1, {"overall": 3})
        for _ in range(5):
            rater = enrol(rater.study)
            reveal(rater, 1)
            at_once(lambda rater=rater: score(rater, 1, {"overall": 3}), lambda rater=rater: withdraw(rater))
        assert not Rating.objects.exists()

    def test_a_study_freezes_once(self, project):
        study = make_draft(project, 4)
        results = at_once(*[lambda: open_study(project.studies.get())] * 4)
        assert (results, study.stimuli.count()) == ([None] * 4, 16)
