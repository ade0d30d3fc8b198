from django.shortcuts import get_object_or_404

from evaluation.projects.models import Project

from .models import Corpus, Run


def find_corpus(project: Project, corpus_id: int) -> Corpus:
    return get_object_or_404(project.corpora.visible(), pk=corpus_id)


def find_run(project: Project, corpus_id: int, run_id: int) -> Run:
    return get_object_or_404(find_corpus(project, corpus_id).runs.visible(), pk=run_id)
