from itertools import count

from compressor.tokens import Token
from evaluation.corpora.models import Corpus, Gold, GoldSource, Output
from evaluation.projects.models import Project, Role, User

_numbers = count(1)


def make_project(slug=None):
    slug = slug or f"project-{next(_numbers)}"
    return Project.objects.create(slug=slug, name=slug.capitalize())


def make_member(project, role=Role.RESEARCHER, username=None):
    user = User.objects.create_user(username or f"{role.label.lower()}{next(_numbers)}")
    project.memberships.create(user=user, role=role)
    return user


def make_corpus(project, *documents, name=None, split="", **fields):
    """A published corpus. Each document is a list of sentences, whose tokens are split on spaces."""
    name = name or f"Corpus {next(_numbers)}"
    corpus = Corpus.objects.create(project=project, name=name, published=True, pretokenized=True, **fields)
    positions = count(1)
    for number, texts in enumerate(documents):
        document = corpus.documents.create(name=f"d{number}", position=number, split=split)
        for index, text in enumerate(texts):
            tokens = [list(Token(word)) for word in text.split()]
            corpus.sentences.create(
                document=document,
                key=f"d{number}.{index}",
                position=next(positions) * 2**20,
                text=text,
                token_data=tokens,
                length=len(tokens),
            )
    return corpus


def make_gold(corpus, keep, name="gold"):
    """An imported gold source that keeps `keep(sentence)` of every sentence."""
    source = corpus.gold_sources.create(name=name, kind=GoldSource.Kind.IMPORTED)
    Gold.objects.bulk_create(Gold(source=source, **fields) for fields in _deletions(corpus, keep))
    return source


def make_run(corpus, keep, name="system", **fields):
    """A published run that keeps `keep(sentence)` of every sentence."""
    run = corpus.runs.create(name=name, published=True, **fields)
    Output.objects.bulk_create(Output(run=run, **fields) for fields in _deletions(corpus, keep))
    return run


def _deletions(corpus, keep):
    for sentence in corpus.sentences.in_use():
        kept = list(keep(sentence))
        yield {"sentence": sentence, "kept": kept, "length": len(kept)}
