from itertools import count

import pytest
from django.test import Client
from django.urls import reverse

from evaluation.projects.models import Role
from tests.factories import make_corpus, make_member


class Person:
    """A signed-in member, working on one corpus through the site."""

    def __init__(self, user, corpus):
        self.user, self.corpus = user, corpus
        self.client = Client()
        self.client.force_login(user)
        self.edits = count(1)

    def url(self, name, *ids):
        return reverse(f"annotation:{name}", args=[self.corpus.project.slug, self.corpus.pk, *ids])

    def get(self, name, *ids, **query):
        return self.client.get(self.url(name, *ids), query)

    def post(self, name, *ids, **data):
        return self.client.post(self.url(name, *ids), data)

    def save(self, sentence, kept=(0, 1), **fields):
        body = {"tab": "tab", "edit": next(self.edits), "base": 0, "status": "done", "kept": kept} | fields
        return self.client.post(self.url("save", sentence.pk), body, content_type="application/json")

    def finish(self, sentences, kept=(0, 1), **fields):
        for sentence in sentences:
            assert self.save(sentence, kept, **fields).status_code == 200

    @property
    def part(self):
        return self.corpus.annotation.annotators.get(user=self.user)

    @property
    def documents(self):
        return list(self.part.assignments.held().order_by("position").values_list("document__name", flat=True))

    @property
    def sentences(self):
        return list(self.corpus.sentences.in_use().filter(document__name__in=self.documents))

    @property
    def place(self):
        """The id of the sentence at which the workbench opens."""
        return self.corpus.sentences.get(pk=self.get("workbench").context["start"]["anchor"]).key


@pytest.fixture
def corpus(project):
    """Six documents of three sentences, each of seven tokens."""
    return make_corpus(project, *([f"Report {d} says item {s} failed ." for s in range(3)] for d in range(6)))


@pytest.fixture
def person(corpus):
    def make(name, role=Role.ANNOTATOR, corpus=corpus):
        return Person(make_member(corpus.project, role, name), corpus)

    return make


@pytest.fixture
def ann(person):
    return person("ann")


@pytest.fixture
def bob(person):
    return person("bob")


@pytest.fixture
def rita(person):
    return person("rita", Role.RESEARCHER)
