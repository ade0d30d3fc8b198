"""The cost of the agreement page and the annotation dashboard, for crowds in which everybody does every sentence."""

import random
from typing import Any

from benchmarks.common import argument_parser, read_rows
from benchmarks.scratch_site import cost_of, scratch_site
from benchmarks.workbench import fill


def crowd(project: Any, texts: list[str], people: int, sentences: int) -> Any:
    """A corpus whose simulated annotators each keep a random two thirds of every sentence."""
    from evaluation.annotation.team import start_annotation
    from evaluation.corpora.models import Gold
    from evaluation.projects.models import Membership, Role, User

    corpus, generator = fill(project, texts, sentences, 20), random.Random(0)
    project.corpora.filter(pk=corpus.pk).update(name=f"{people} annotators")
    users = User.objects.bulk_create(User(username=f"{people}-{number}") for number in range(people))
    Membership.objects.bulk_create(Membership(project=project, user=user, role=Role.ANNOTATOR) for user in users)
    rows = list(corpus.sentences.all())
    for part in start_annotation(corpus, users, per_sentence=people).annotators.all():
        kept = [sorted(generator.sample(range(each.length), 1 + each.length * 2 // 3)) for each in rows]
        Gold.objects.bulk_create(
            Gold(source_id=part.source_id, sentence=sentence, kept=tokens, length=len(tokens), seconds=20)
            for sentence, tokens in zip(rows, kept, strict=True)
        )
    return corpus


def measure(project: Any, texts: list[str], sentences: int) -> None:
    from django.test import Client
    from django.urls import reverse

    from evaluation.projects.models import Role, User

    client = Client(SERVER_NAME="localhost")
    client.force_login(project.memberships.create(user=User.objects.create_user("reader"), role=Role.OWNER).user)
    # The smallest crowd only loads the code and the templates.
    for people in (2, 30, 300):
        corpus = crowd(project, texts, people, sentences)
        for label, route in (("agreement", "agreement"), ("agreement again", "agreement"), ("dashboard", "job")):
            url = reverse(f"annotation:{route}", args=[project.slug, corpus.pk])
            cost = cost_of(client.get, url)
            if people > 2:
                print(
                    f"{people:3} annotators, {label:<16} {cost.wall_ms:6.0f} ms (processor {cost.cpu_ms:4.0f} ms), "
                    f"{cost.queries} queries, {len(client.get(url).content) / 1000:.0f} kB"
                )
    print("Target: 1 s for 300 annotators, and at most twelve times the time for 30.")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--sentences", type=int, default=50, help="sentences that every annotator does")
    options = parser.parse_args()
    texts = [row["text"] for row in read_rows(options.data, "written.train")]
    with scratch_site() as project:
        measure(project, texts, options.sentences)


if __name__ == "__main__":
    main()
