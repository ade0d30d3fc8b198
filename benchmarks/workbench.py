"""The cost of saving and paging in the workbench, in a small corpus and in large ones that are half done."""

import random
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import median, quantiles
from typing import Any

from benchmarks.common import argument_parser, read_rows
from benchmarks.scratch_site import Cost, cost_of, scratch_site

SMALL = 1_000


def fill(project: Any, texts: list[str], size: int, per_document: int) -> Any:
    from evaluation.corpora.models import Document, Sentence

    corpus = project.corpora.create(name=f"{size:,} sentences, {per_document:,} to a document", published=True)
    documents = Document.objects.bulk_create(
        Document(corpus=corpus, name=f"d{number}", position=number) for number in range(-(-size // per_document))
    )

    def sentence(number: int, text: str) -> Sentence:
        tokens = [[word, " "] for word in text.split()]
        place = {"document": documents[number // per_document], "key": f"s{number}", "position": number}
        parse = {"length": len(tokens), "heads": [0] * len(tokens)}
        return Sentence(corpus=corpus, text=text, token_data=tokens, **parse, **place)

    numbered = enumerate(islice(cycle(texts), size))
    while Sentence.objects.bulk_create(sentence(*pair) for pair in islice(numbered, 5_000)):
        pass
    return corpus


def start_half_done(corpus: Any, user: Any) -> list[int]:
    """Deal the whole corpus to one annotator who has answered its first half. Returns the sentences still open."""
    from django.db.models import F, Sum

    from evaluation.annotation.answers import snapshot
    from evaluation.annotation.models import Revision
    from evaluation.annotation.team import start_annotation
    from evaluation.corpora.models import Gold
    from evaluation.projects.jobs import run_job

    started = time.process_time()
    annotator = start_annotation(corpus, [user]).annotators.get()
    for job in corpus.project.jobs.filter(title=f"Deal out {corpus}"):
        run_job(job)
    print(f"{corpus}: dealt out in {time.process_time() - started:.1f} s of processor time")
    middle = corpus.documents.count() // 2
    done = corpus.sentences.filter(document__position__lt=middle).values_list("pk", flat=True)
    answer = {"source_id": annotator.source_id, "kept": [0], "length": 1, "revision": 1, "seconds": 20}
    golds = Gold.objects.bulk_create(Gold(sentence_id=pk, **answer) for pk in done)
    Revision.objects.bulk_create(snapshot(gold, user) for gold in golds)
    annotator.assignments.filter(position__lt=middle).update(answered=F("size"), started=True)
    corpus.annotation.annotators.update(**annotator.assignments.aggregate(answered=Sum("answered")))
    return list(corpus.sentences.filter(document__position__gte=middle).values_list("pk", flat=True))


def one_visit(client: Any, corpus: Any, sentence: int) -> Iterator[tuple[str, Cost]]:
    from django.urls import reverse

    def url(name: str, *ids: int) -> str:
        return reverse(f"annotation:{name}", args=[corpus.project.slug, corpus.pk, *ids])

    for label, edit, status in (("save a draft", 1, "draft"), ("save it as done", 2, "done")):
        body = {"tab": "benchmark", "edit": edit, "base": edit - 1, "status": status, "kept": [0], "seconds": 9}
        yield label, cost_of(client.post, url("save", sentence), body, content_type="application/json")
    yield "fetch the next page", cost_of(client.get, url("sentences", sentence), {"side": "later"})
    yield "fetch the previous page", cost_of(client.get, url("sentences", sentence), {"side": "earlier"})
    yield "open and resume", cost_of(client.get, url("workbench"))
    any_page = 1 + sentence % (corpus.annotation.annotators.get().answered // 25)
    yield "page through answers", cost_of(client.get, url("answers"), {"page": any_page})


def measure(project: Any, texts: list[str], size: int, visits: int) -> None:
    from django.test import Client

    from evaluation.projects.models import Role, User

    user = project.memberships.create(user=User.objects.create_user("annotator"), role=Role.ANNOTATOR).user
    client, generator, places = Client(SERVER_NAME="localhost"), random.Random(0), {}
    client.force_login(user)
    for sentences, per_document in ((SMALL, 20), (size, 20), (size, 1), (size, 2_000)):
        corpus = fill(project, texts, sentences, per_document)
        places[corpus] = generator.sample(start_half_done(corpus, user)[:-50], visits + 1)
    costs = defaultdict(lambda: defaultdict(list))
    for visit in range(visits + 1):
        for corpus, sentences in places.items():
            for label, cost in one_visit(client, corpus, sentences[visit]):
                costs[label][corpus].append(cost)
    for label, by_corpus in costs.items():
        print(label.capitalize())
        for corpus, samples in by_corpus.items():
            walls, cpus, queries = zip(*samples[1:], strict=True)
            print(
                f"  {corpus.name:<40} {median(queries):2.0f} queries (at most {max(queries):2}); "
                f"median {median(walls):3.0f} ms, p95 {quantiles(walls, n=20)[-1]:3.0f} ms "
                f"(processor time: p95 {quantiles(cpus, n=20)[-1]:3.0f} ms)"
            )
    print("Target: the same number of queries, and p95 under 50 ms.")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--size", type=int, default=100_000, help="sentences in each large corpus")
    parser.add_argument("--visits", type=int, default=200, help="sentences to work on in each corpus, up to 400")
    options = parser.parse_args()
    texts = [row["text"] for row in read_rows(options.data, "written.train")]
    with scratch_site() as project:
        measure(project, texts, options.size, options.visits)


if __name__ == "__main__":
    main()
