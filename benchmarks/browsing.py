"""The cost of a page of sentences, with gold and two systems beside each, in a small corpus and in a large one."""

import random
from collections.abc import Iterator
from itertools import cycle, islice
from statistics import median, quantiles
from typing import Any

from benchmarks.common import argument_parser, read_rows
from benchmarks.scratch_site import Cost, cost_of, scratch_site

DOCUMENT = 20
GAP = 2**20


def fill(project: Any, texts: list[str], size: int) -> Any:
    from evaluation.corpora.models import Document, Gold, Output, Sentence

    corpus = project.corpora.create(name=str(size), published=True)
    documents = Document.objects.bulk_create(
        Document(corpus=corpus, name=f"d{number}", position=number) for number in range(size // DOCUMENT + 1)
    )
    source = corpus.gold_sources.create(name="gold", kind="imported")
    runs = [corpus.runs.create(name=name, system=name, published=True) for name in ("sig", "learned")]

    def sentence(number: int, text: str) -> Sentence:
        tokens = [[word, " "] for word in text.split()]
        place = {"document": documents[number // DOCUMENT], "key": f"s{number}", "position": number * GAP}
        return Sentence(corpus=corpus, text=text, token_data=tokens, length=len(tokens), **place)

    def deletions(sentences: list[Sentence]) -> Iterator[dict[str, Any]]:
        for each in sentences:
            kept = [index for index in range(each.length) if index % 7 < 4]
            yield {"sentence": each, "kept": kept, "length": len(kept)}

    numbered = enumerate(islice(cycle(texts), size))
    while sentences := Sentence.objects.bulk_create(sentence(*pair) for pair in islice(numbered, 5_000)):
        Gold.objects.bulk_create(Gold(source=source, **fields) for fields in deletions(sentences))
        Output.objects.bulk_create(Output(run=run, **fields) for run in runs for fields in deletions(sentences))
    return corpus


def measure(project: Any, texts: list[str], sizes: list[int], pages: int) -> None:
    from django.test import Client
    from django.urls import reverse

    from evaluation.projects.models import Role, User

    client, generator = Client(SERVER_NAME="localhost"), random.Random(0)
    client.force_login(project.memberships.create(user=User.objects.create_user("reader"), role=Role.OWNER).user)
    urls = {size: reverse("corpora:detail", args=[project.slug, fill(project, texts, size).pk]) for size in sizes}
    timings: dict[int, list[Cost]] = {size: [] for size in sizes}
    for _ in range(pages + 1):
        for size, url in urls.items():
            query = f"{generator.choice(['at', 'until'])}={generator.randrange(DOCUMENT, size) * GAP}"
            timings[size].append(cost_of(client.get, f"{url}?{query}"))
    for size, url in urls.items():
        walls, cpus, queries = zip(*timings[size][1:], strict=True)
        print(
            f"{size:>7,} sentences: {max(queries)} queries; median {median(walls):.0f} ms, "
            f"p95 {quantiles(walls, n=20)[-1]:.0f} ms (processor time: p95 {quantiles(cpus, n=20)[-1]:.0f} ms)"
        )
        others = {"a search that finds nothing": "?q=zzzz", "statistics": "statistics/", "systems": "runs/"}
        for label, ending in others.items():
            print(f"    {label}: {cost_of(client.get, url + ending).cpu_ms:.0f} ms of processor time")
    print("Target: the same number of queries, and p95 under 50 ms.")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--size", type=int, default=100_000, help="sentences in the larger corpus")
    parser.add_argument("--pages", type=int, default=200, help="pages to fetch from each")
    options = parser.parse_args()
    texts = [row["text"] for row in read_rows(options.data, "written.train")]
    with scratch_site() as project:
        measure(project, texts, [1_000, options.size], options.pages)


if __name__ == "__main__":
    main()
