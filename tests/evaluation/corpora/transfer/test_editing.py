import json
import random

import pytest
from django.urls import reverse

from compressor.errors import TerselyError
from evaluation.corpora.models import Gold
from evaluation.corpora.transfer.editing import merge_sentences, set_excluded, split_sentence
from evaluation.corpora.transfer.exporting import corpus_chunks
from tests.factories import make_corpus, make_gold


@pytest.fixture
def corpus(project):
    corpus = make_corpus(project, ["By Ann Lee It rained .", "Dr.", "Day came ."], ["Another story ."])
    make_gold(corpus, lambda sentence: [0])
    return corpus


def state(corpus):
    return [(row.text, row.golds.count()) for row in corpus.sentences.in_use()]


def test_only_the_changed_sentences_are_reopened_and_earlier_work_is_kept(corpus):
    first, second, third, _ = corpus.sentences.in_use()
    byline, _ = split_sentence(first, 3)
    set_excluded(byline, True)
    merge_sentences(second, third)
    assert state(corpus) == [("It rained .", 0), ("Dr. Day came .", 0), ("Another story .", 1)]
    set_aside = [json.loads(line) for line in corpus_chunks(corpus, "jsonl", set_aside=True)]
    assert sorted(row["compressions"] for row in set_aside) == [[], ["By"], ["Day"], ["Dr."]]
    assert Gold.objects.count() == 4


def test_undoing_brings_the_work_back(corpus):
    before = list(corpus.sentences.in_use())
    merge_sentences(*split_sentence(before[0], 3))
    split_sentence(merge_sentences(before[1], before[2]), 1)
    assert [(row.pk, row.key) for row in corpus.sentences.in_use()] == [(row.pk, row.key) for row in before]


def test_impossible_changes_are_refused(corpus):
    first, _, third, other = corpus.sentences.in_use()
    before = state(corpus)
    for change in (
        lambda: split_sentence(first, 0),
        lambda: split_sentence(first, first.length),
        lambda: merge_sentences(first, third),
        lambda: merge_sentences(third, other),
    ):
        with pytest.raises(TerselyError):
            change()
    assert state(corpus) == before


def test_a_second_click_changes_nothing_more(researcher_client, project, corpus):
    page = reverse("corpora:edit_sentence", args=[project.slug, corpus.pk, corpus.sentences.in_use()[0].pk])
    researcher_client.post(page, {"split": 3})
    assert "meanwhile" in researcher_client.post(page, {"split": 3}, follow=True).text
    assert corpus.sentences.in_use().count() == 5


def test_any_series_of_changes_keeps_the_words_in_order(project):
    words, chance = [f"w{number % 7}" for number in range(40)], random.Random(2)
    corpus = make_corpus(project, ["first"], [" ".join(words)], ["last"])
    for step in range(70):
        current = list(corpus.documents.get(position=1).sentences.current())
        if step < 25:  # Enough splits of one sentence to use up the gap after it.
            split_sentence(current[0], current[0].length - 1)
        elif (sentence := chance.choice(current[:-1])).length > 1:
            split_sentence(sentence, chance.randrange(1, sentence.length))
        else:
            merge_sentences(sentence, current[current.index(sentence) + 1])
        rows = list(corpus.sentences.in_use())
        assert " ".join(row.text for row in rows).split() == ["first", *words, "last"]
        assert len({row.position for row in rows}) == len(rows)
