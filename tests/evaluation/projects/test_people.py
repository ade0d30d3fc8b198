from importlib import import_module
from types import SimpleNamespace

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from evaluation.projects.invitations import invite
from evaluation.projects.models import Project, Role, User
from evaluation.projects.templatetags.ui import markdown
from tests.factories import make_member, make_project


@pytest.fixture
def owner(project, client):
    user = make_member(project, Role.OWNER, "owner")
    client.force_login(user)
    return user


def join(link, username, **extra):
    password = "plum harbour kettle"
    return Client().post(link, {"username": username, "password1": password, "password2": password, **extra})


def roles(project):
    return dict(project.memberships.values_list("user__username", "role"))


def member_url(route, project, user):
    return reverse(f"projects:{route}", args=[project.slug, project.memberships.get(user=user).pk])


def test_an_invitation_gives_its_own_role_to_as_many_as_it_has_places(client, project, owner):
    link = client.post(reverse("projects:invite", args=["lab"]), {"role": Role.ANNOTATOR, "places": 2}).context[
        "secret"
    ]
    statuses = [join(link, name, role=Role.OWNER).status_code for name in ("first", "second", "third")]
    assert statuses == [302, 302, 410]
    assert roles(project) == {"owner": Role.OWNER, "first": Role.ANNOTATOR, "second": Role.ANNOTATOR}


def test_an_expired_invitation_makes_no_account(project, owner):
    link = invite(project, owner, Role.RESEARCHER)
    project.invitations.update(expires=timezone.now())
    assert join(link, "late").status_code == 410
    assert not User.objects.filter(username="late").exists()


def test_a_taken_username_costs_no_place(project, owner):
    link = invite(project, owner, Role.ANNOTATOR)
    assert "already exists" in join(link, "OWNER").text
    assert join(link, "other").status_code == 302


def test_an_invitation_never_lowers_a_role(client, project, owner):
    client.post(invite(project, owner, Role.ANNOTATOR))
    assert roles(project) == {"owner": Role.OWNER}
    assert project.invitations.get().places == 1


def test_a_researcher_invites_only_annotators(researcher_client, project):
    researcher_client.post(reverse("projects:invite", args=["lab"]), {"role": Role.RESEARCHER, "places": 1})
    assert not project.invitations.exists()


def test_only_owners_start_projects(client, owner, annotator):
    for _ in range(2):
        client.post(reverse("projects:create"), {"name": "Lab"})
    assert sorted(Project.objects.values_list("slug", flat=True)) == ["lab", "lab-2", "lab-3"]
    client.force_login(annotator)
    assert client.post(reverse("projects:create"), {"name": "Mine"}).status_code == 403


def test_the_last_owner_stays(client, project, owner):
    assert "needs an owner" in client.post(member_url("member", project, owner), {"role": Role.ANNOTATOR}).text
    assert "needs an owner" in client.post(member_url("remove_member", project, owner), follow=True).text
    assert roles(project) == {"owner": Role.OWNER}


def test_removing_a_member_ends_their_invitations_and_is_logged(client, project, owner, researcher):
    link = invite(project, researcher, Role.ANNOTATOR)
    client.post(member_url("remove_member", project, researcher))
    assert roles(project) == {"owner": Role.OWNER}
    assert join(link, "friend").status_code == 410
    assert "researcher was removed" in client.get(reverse("projects:log", args=["lab"]), {"q": "removed"}).text


def test_an_owner_cannot_take_over_an_account_that_is_in_another_project(client, project, owner, annotator):
    url = member_url("member_link", project, annotator)
    assert Client().post(client.post(url).context["secret"]).status_code == 302
    make_project().memberships.create(user=annotator, role=Role.OWNER)
    assert client.post(url).status_code == 403


@pytest.mark.parametrize(
    "source",
    ["<script>alert(1)</script>", "[x](javascript:alert(1))", "![x](https://example.org/x.png)", "<img src=x>"],
)
def test_markdown_cannot_run_or_fetch_anything(source):
    html = markdown(f"**bold** {source}")
    assert "<strong>bold</strong>" in html
    assert not any(part in html for part in ("<script", "<img", 'href="javascript'))


@pytest.mark.parametrize("route", ["member", "remove_member"])
def test_an_old_link_undoes_neither_a_demotion_nor_a_removal(client, project, owner, annotator, route):
    theirs = Client()
    theirs.force_login(annotator)
    used, unused = (invite(project, owner, Role.RESEARCHER, places=5) for _ in range(2))
    theirs.post(used)
    client.post(member_url(route, project, annotator), {"role": Role.ANNOTATOR})
    after = roles(project)
    assert [theirs.post(link).status_code for link in (used, unused)] == [410, 410]
    assert roles(project) == after
    assert after.get("annotator") == (Role.ANNOTATOR if route == "member" else None)
    theirs.post(invite(project, owner, Role.RESEARCHER))
    assert roles(project)["annotator"] == Role.RESEARCHER


def test_removals_from_before_the_upgrade_are_read_from_the_log(client, project, owner, annotator):
    client.post(member_url("remove_member", project, annotator))
    project.demotions.all().delete()
    migration = import_module("evaluation.projects.migrations.0004_past_demotions")
    migration.read_demotions_from_the_log(apps, SimpleNamespace(connection=connection))
    assert project.demotions.get().user == annotator


def test_removing_asks_first_and_the_removed_member_is_told_what_happened(client, project, owner, annotator):
    url = member_url("remove_member", project, annotator)
    assert "Remove annotator from Lab?" in client.get(url).text
    assert "annotator" in roles(project)
    client.post(url)
    client.force_login(annotator)
    assert "no longer in this project" in client.get(reverse("annotation:mine", args=["lab"])).text
    assert client.get(reverse("annotation:mine", args=[make_project().slug])).status_code == 404


def test_a_used_up_link_takes_its_member_to_the_project(client, project, owner):
    link = invite(project, owner, Role.ANNOTATOR)
    theirs = join(link, "nia").client
    assert theirs.get(link).url == reverse("overview", args=["lab"])


@pytest.mark.parametrize("name", ["adjudicated", "Adjudicated"])
def test_nobody_is_named_like_the_final_version(project, owner, name):
    assert "Choose another" in join(invite(project, owner, Role.ANNOTATOR), name).text
    assert roles(project) == {"owner": Role.OWNER}


@pytest.mark.parametrize(("answer", "status"), [({"revoke": "on"}, 410), ({}, 302)])
def test_removing_offers_to_revoke_the_link_that_they_joined_by(client, project, owner, annotator, answer, status):
    link, other = (invite(project, owner, Role.ANNOTATOR, places=5) for _ in range(2))
    join(link, "nia"), join(link, "oli")
    assert "revoke" not in client.get(member_url("remove_member", project, annotator)).text
    url = member_url("remove_member", project, User.objects.get(username="nia"))
    assert "It has 3 places left" in client.get(url).text
    client.post(url, answer)
    assert [join(link, "nia2").status_code, join(other, "pat").status_code] == [status, 302]
    assert {"nia", "oli"} & roles(project).keys() == {"oli"}


def test_a_demotion_warns_of_the_link_that_still_gives_the_old_role(client, project, owner):
    join(invite(project, owner, Role.RESEARCHER, places=2), "nia")
    url = member_url("member", project, User.objects.get(username="nia"))
    assert "Revoke it below" in client.post(url, {"role": Role.ANNOTATOR}, follow=True).text
