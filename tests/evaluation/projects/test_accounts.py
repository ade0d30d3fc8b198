import re

import pytest
from django.test import Client, RequestFactory
from django.urls import reverse

from evaluation.projects import credentials
from evaluation.projects.forms import SIGN_IN_TRIES

PASSWORD = "plum harbour kettle"


@pytest.fixture
def account(researcher):
    researcher.set_password(PASSWORD)
    researcher.email = "researcher@example.org"
    researcher.save()
    return researcher


def sign_in(client, password, username="researcher"):
    return client.post(reverse("projects:sign_in"), {"username": username, "password": password})


def is_signed_in(client):
    return client.get(reverse("projects:account")).status_code == 200


def test_a_username_signs_in_whatever_its_case(client, account):
    sign_in(client, PASSWORD, "Researcher")
    assert is_signed_in(client)


def test_guessing_locks_the_name_until_a_link_is_used(client, account):
    for _ in range(SIGN_IN_TRIES):
        assert "do not match" in sign_in(client, "wrong").text
    assert "Too many tries" in sign_in(client, PASSWORD).text
    assert not is_signed_in(client)

    Client().post(credentials.sign_in_path(account))
    sign_in(client, PASSWORD)
    assert is_signed_in(client)


def test_a_link_survives_a_preview_and_works_once(client, researcher):
    link = credentials.sign_in_path(researcher)
    assert client.get(link).status_code == 200
    assert not is_signed_in(client)

    client.post(link)
    assert is_signed_in(client)
    assert Client().post(link).status_code == 410


def test_a_link_expires(client, researcher, settings):
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert client.post(credentials.sign_in_path(researcher)).status_code == 410


def test_a_link_cannot_be_turned_to_another_account(client, researcher, annotator):
    link = credentials.sign_in_path(annotator).replace(f"/{annotator.pk}-", f"/{researcher.pk}-")
    assert client.post(link).status_code == 410


@pytest.mark.parametrize("token", ["x", "-", "9" * 30 + "-a-b", "²-a-b"])
def test_a_garbled_link_is_refused(client, db, token):
    assert client.get(reverse("projects:sign_in_link", args=[token])).status_code == 410


def test_a_forgotten_password_is_replaced_by_mail(client, account, settings, mailoutbox):
    settings.EMAIL_HOST = "localhost"
    client.post(reverse("projects:forgotten"), {"email": "Researcher@example.org"})
    (mail,) = mailoutbox
    assert client.post(re.search(r"http://\S+", mail.body)[0]).url == reverse("projects:password")
    client.post(reverse("projects:password"), {"new_password1": "a new long one", "new_password2": "a new long one"})
    account.refresh_from_db()
    assert account.check_password("a new long one")


def test_the_forgotten_page_does_not_tell_who_has_an_account(account, settings):
    settings.EMAIL_HOST = "localhost"
    pages = [
        Client().post(reverse("projects:forgotten"), {"email": email}) for email in (account.email, "x@example.org")
    ]
    assert [(page.status_code, page.url) for page in pages] == [(302, reverse("projects:sign_in"))] * 2


def test_without_a_mail_server_the_page_says_whom_to_ask(client, account, mailoutbox):
    assert "tersely signin" in client.post(reverse("projects:forgotten"), {"email": account.email}).text
    assert mailoutbox == []


def test_changing_a_password_needs_the_old_one(client, account):
    sign_in(client, PASSWORD)
    client.post(reverse("projects:password"), {"new_password1": "a new long one", "new_password2": "a new long one"})
    account.refresh_from_db()
    assert account.check_password(PASSWORD)


def test_a_token_works_until_it_is_replaced_or_its_user_is_removed(researcher_client, researcher):
    def user_of(token):
        return credentials.bearer(RequestFactory().get("/", headers={"Authorization": f"Bearer {token}"}))

    first, second = (researcher_client.post(reverse("projects:api_token")).context["secret"] for _ in range(2))
    assert (user_of(first), user_of(second), user_of("")) == (None, researcher, None)
    researcher.memberships.all().delete()
    assert user_of(second) is None
