import json

import pytest
from django.core.files.storage import default_storage
from django.test import Client
from django.urls import reverse

from compressor import Compressor
from compressor.rules import RULES
from compressor.stored import SHIPPED
from evaluation.corpora.tryit import limits
from evaluation.projects import credentials, throttle
from tests.factories import make_member, make_project

TEXT = "The old harbour bridge was finally closed to all traffic on Monday, officials said."
URL = "/api/v1/compress"


@pytest.fixture
def ask(researcher):
    return caller(researcher)


def caller(user):
    client = Client(
        enforce_csrf_checks=True, headers={"Authorization": f"Bearer {credentials.replace_api_token(user)}"}
    )
    return lambda **fields: client.post(URL, json.dumps({"text": TEXT} | fields), "application/json")


def output(response, system="sig", sentence=0):
    assert response.status_code == 200, response.text
    return response.json()["sentences"][sentence]["systems"][system]


def test_it_warns_of_text_that_is_not_english(ask):
    [warning] = ask(text="El presidente de la empresa viajó a Italia con los ministros.").json()["warnings"]
    assert ("does not look like English" in warning, ask().json()["warnings"]) == (True, [])


def test_it_says_what_each_rule_that_gave_way_asks_for(ask):
    response = ask(text="The treasurer allegedly stole money.", keep=["stole"], drop=["allegedly"])
    assert (response.json()["rules"]["hedge"], ask().json()["rules"]) == (RULES["hedge"].says, {})
    assert list(response.json()["rules"]) == output(response, "learned")["relaxed"]


def test_it_answers_as_the_engine_does_for_each_system(ask):
    response = ask(systems=["sig", "learned"], max_words=7)
    for system in ("sig", "learned"):
        expected = Compressor(system).compress(TEXT, max_words=7)
        assert (output(response, system)["kept"], output(response, system)["compression"]) == (
            list(expected.kept),
            expected.text,
        )
    assert "".join(response.json()["sentences"][0]["printed"]) == TEXT


def test_it_gives_every_length_the_reasons_and_the_parse(ask):
    response = ask(system="sig", tokens=8, keep=[[0, 1]], drop=["monday"], include=["lengths", "why", "parse"])
    answer, sentence = output(response), response.json()["sentences"][0]
    assert answer["kept"] in [each["kept"] for each in answer["lengths"]]
    assert all(1 in each["kept"] and 11 not in each["kept"] for each in answer["lengths"])
    assert [reason["token"] for reason in answer["why"]] == answer["kept"]
    assert [reason["token"] for reason in answer["why"] if reason["kind"] == "pin"] == [1]
    assert len(sentence["parse"]["heads"]) == len(sentence["tokens"])


def test_a_paragraph_can_share_one_budget(ask):
    response = ask(
        text=f"{TEXT} A small ferry will carry people until May.", system="sig", words=12, whole_document=True
    )
    assert output(response)["words"] + output(response, sentence=1)["words"] == 12


def test_one_bad_sentence_does_not_stop_the_others(ask):
    response = ask(text=f"{'go ' * 401}\n\nYes.\n\n{TEXT}", system="sig", min_words=4, include=["parse", "lengths"])
    assert "the limit is 400" in output(response)["error"]
    assert "has only 1" in output(response, sentence=1)["error"]
    assert output(response, sentence=2)["words"] >= 4


@pytest.mark.parametrize(
    ("fields", "status", "message"),
    [
        ({"text": " \n"}, 400, "empty"),
        ({"text": 5}, 400, "must be a string"),
        ({"text": "a\ud800"}, 400, "surrogate"),
        ({"text": "a" * 5001}, 413, "the limit is 5,000"),
        ({"text": "Go on. " * 41}, 400, "the limit is 40"),
        ({"system": str(SHIPPED["learned"])}, 400, "no system named"),
        ({"systems": []}, 400, "from 1 to"),
        ({"systems": [["sig"]]}, 400, "from 1 to"),
        ({"rate": float("nan")}, 400, "from 0 to 1"),
        ({"rate": 10**400}, 400, "at most"),
        ({"words": True}, 400, "whole number"),
        ({"max_chars": 10**30}, 400, "at most"),
        ({"rate": 0.5, "words": 3}, 400, "one kind of length"),
        ({"keep": [3]}, 400, "pair of indices"),
        ({"keep": [[0, 99]]}, 400, "no token 99"),
        ({"keep": ["old"], "drop": ["OLD"]}, 400, "both to keep and to drop"),
        ({"whole_document": True}, 400, "needs a length"),
        ({"include": [{}]}, 400, "may hold"),
        ({"lenght": 3}, 400, "no field named “lenght”"),
    ],
)
def test_a_bad_request_is_told_why(ask, fields, status, message):
    response = ask(**fields)
    assert response.status_code == status
    assert message in response.json()["error"]


@pytest.mark.parametrize("body", [b"text=hello", b"[]", b"\xff", b"[" * 100_000], ids=range(4))
def test_a_body_that_is_no_json_object_is_refused(researcher_client, body):
    assert researcher_client.post(URL, body, "application/json").status_code == 400


def test_it_needs_a_token_or_a_session_with_its_csrf_token(researcher, project):
    client = Client(enforce_csrf_checks=True)

    def status(**headers):
        return client.post(URL, {"text": TEXT, "system": "sig"}, "application/json", headers=headers).status_code

    assert (status(), status(Authorization="Bearer wrong")) == (401, 401)
    client.force_login(researcher)
    assert (status(), status(Authorization="Bearer wrong")) == (403, 403)
    token = client.get(reverse("corpora:try", args=[project.slug])).context["csrf_token"]
    assert status(**{"X-CSRFToken": str(token)}) == 200


def test_each_user_has_a_rate_limit_of_their_own(ask, researcher, annotator):
    for _ in range(limits.REQUESTS_A_MINUTE):
        throttle.allow(f"compress:{researcher.pk}", limits.REQUESTS_A_MINUTE, 60)
    refused = ask()
    assert (refused.status_code, refused["Retry-After"]) == (429, "60")
    assert caller(annotator)().status_code == 200


def test_a_trained_system_answers_only_its_projects_researchers(ask, project, annotator):
    with SHIPPED["learned"].open("rb") as file:
        system = project.trained_systems.create(name="ours", file=default_storage.save("systems/x.tersely", file))
    response = ask(system="ours", project=project.slug)
    assert output(response, "ours")["kept"]
    assert str(system.path.parent) not in response.text
    for outsider in (annotator, make_member(make_project())):
        assert caller(outsider)(system="ours", project=project.slug).status_code == 400
