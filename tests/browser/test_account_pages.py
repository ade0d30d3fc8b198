from playwright.sync_api import expect

from evaluation.projects.models import Role
from tests.browser.checks import assert_accessible
from tests.factories import make_member


def test_an_owner_invites_an_annotator_who_joins_on_a_phone(open_page, project):
    owner = open_page(make_member(project, Role.OWNER))
    owner.goto("/")
    for link in ("Activity", "People", "Invite people"):
        owner.get_by_role("link", name=link, exact=True).click()
        assert_accessible(owner)
    owner.get_by_role("button", name="Make the link").click()

    guest = open_page(phone=True, color_scheme="dark")
    guest.goto(owner.get_by_label("Your invitation link").input_value())
    guest.get_by_label("Username").fill("newcomer")
    for password in ("short", "plum harbour kettle"):
        assert_accessible(guest)
        guest.get_by_label("Password", exact=True).fill(password)
        guest.get_by_label("Password confirmation").fill(password)
        guest.get_by_role("button", name="Join").click()
    expect(guest.get_by_role("navigation", name="Project").get_by_role("link")).to_have_text(["My sentences"])
    assert project.memberships.get(user__username="newcomer").role == Role.ANNOTATOR
