import random
import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from compressor.parsing import tokenise
from compressor.printing import print_source
from evaluation.corpora.browse import statistics
from evaluation.corpora.display import display_text, rule_in_words, strike
from evaluation.corpora.models import Gold, Output
from tests.factories import make_corpus, make_gold, make_project, make_run

SENTENCES = ["The old dog did n't bark .", "An ugly cat sat on the mat ."]
NO_VERB = "breaks a rule: At least one verb stays."


def url(name, corpus):
    return reverse(f"corpora:{name}", args=[corpus.project.slug, corpus.pk])


def keys_on(response):
    return [entry.sentence.key for entry in response.context["entries"]]


def numbered(project, size):
    corpus = make_corpus(project, [f"Sentence number {n} ." for n in range(size)])
    make_gold(corpus, lambda sentence: [0, 3])
    make_run(corpus, lambda sentence: [2, 3])
    return corpus


def test_deleted_words_are_struck_through_and_text_stays_text():
    assert strike(tokenise("The <b> dog (a pug) ran."), [0, 4, 9, 10]).count("<b>") == 0
    assert (
        strike(tokenise("The old dog, sadly, ran."), [0, 2, 6, 7]) == "The <del>old</del> dog<del>, sadly,</del> ran."
    )


def test_striking_never_changes_the_sentence():
    tokens, generator = tokenise("“We don't pay $5 (or 10%),” said A&B — twice."), random.Random(1)
    for _ in range(50):
        kept = [index for index in range(len(tokens)) if generator.random() < 0.5]
        assert unescape(re.sub("</?del>", "", strike(tokens, kept))) == print_source(tokens)


def test_display_text_mends_a_deletion_and_leaves_imported_text_as_given(project):
    sentence = make_corpus(project, SENTENCES).sentences.get(key="d0.1")
    assert display_text(sentence, Output(kept=[0, 2, 3, 7])) == "A cat sat."
    rewrite = Gold(kept=None, text="the cat  was “sitting” .")
    assert display_text(sentence, rewrite) == rewrite.text
    assert display_text(sentence, rewrite, uniform=True) == 'The cat was "sitting".'


@pytest.mark.parametrize(
    ("relaxed", "faults", "said"),
    [
        (["hedge", "verb", "verb"], ["drops “may”, a hedge"], ["drops “may”, a hedge", NO_VERB]),
        (["negation", "not"], ["drops “not”, a negation"], ["drops “not”, a negation"]),
        (["negation"], ["drops “may”, a hedge"], ["drops “may”, a hedge", "A negation stays with"]),
        (["hedge"], None, ["A claim keeps its hedge"]),
        (["min_length", "centre", "our_own"], [], ["At least five tokens", "The noun that links", "rule: our own"]),
    ],
)
def test_a_relaxed_rule_is_told_once_in_plain_words(researcher_client, project, relaxed, faults, said):
    corpus = make_corpus(project, SENTENCES[:1])
    run = make_run(corpus, lambda sentence: [1, 2], name="sig", system="sig")
    run.outputs.update(relaxed=relaxed, meaning_faults=faults)
    [line] = researcher_client.get(url("detail", corpus)).context["entries"][0].lines
    assert all(part in mark.text for part, mark in zip(said, line.marks, strict=True))
    assert rule_in_words(relaxed[0]) in researcher_client.get(run.get_absolute_url()).text


def test_versions_stand_side_by_side_with_their_marks(researcher_client, project):
    corpus = make_corpus(project, SENTENCES)
    make_gold(corpus, lambda sentence: [0, 2, 3])
    ours = make_run(corpus, lambda sentence: [1, 2], name="sig", system="sig")
    ours.outputs.filter(sentence__key="d0.0").update(relaxed=["verb"], seen_in_training=True)
    ours.outputs.filter(sentence__key="d0.1").update(kept=None, length=0, error="Too long.")
    make_run(corpus, lambda sentence: [0], name="llm").outputs.update(kept=None, text="<i>Quiet</i> dog")
    hidden = make_run(corpus, lambda sentence: [0], name="unfinished")
    corpus.runs.filter(pk=hidden.pk).update(published=False)
    response = researcher_client.get(url("detail", corpus))
    first, second = response.context["entries"]
    assert [(line.author, line.text, line.rate, [mark.text for mark in line.marks]) for line in first.lines] == [
        ("gold", "The <del>old</del> dog did<del>n&#x27;t bark.</del>", "43%", []),
        ("sig", "<del>The</del> old dog <del>didn&#x27;t bark.</del>", "29%", [NO_VERB, "trained on this"]),
        ("llm", "<i>Quiet</i> dog", "14%", ["rewrite"]),
    ]
    assert (second.lines[1].marks[0].text, second.lines[1].note) == ("refused", "Too long.")
    assert "&lt;i&gt;Quiet" in response.text
    for only, keys in {"relaxed": ["d0.0"], "refused": ["d0.1"], "trained": ["d0.0"], "no-gold": []}.items():
        assert keys_on(researcher_client.get(url("detail", corpus), {"only": only})) == keys
    narrowed = researcher_client.get(url("detail", corpus), {"show": f"run-{ours.pk}", "plain": "on"})
    assert [line.text for line in narrowed.context["entries"][0].lines] == ["Old dog"]


def test_paging_reaches_every_sentence_once_in_both_directions(researcher_client, project):
    corpus = numbered(project, 45)

    def walk(query, rel):
        pages = []
        while query is not None:
            response = researcher_client.get(url("detail", corpus) + query)
            pages.append(keys_on(response))
            link = re.search(f'rel="{rel}" href="(.*?)"', response.text)
            query = link and unescape(link[1])
        return pages

    everything = [f"d0.{n}" for n in range(45)]
    assert walk("", "next") == [everything[:20], everything[20:40], everything[40:]]
    assert walk(f"?until={2**62}", "prev") == [everything[25:], everything[5:25], everything[:20]]


def test_a_page_takes_as_many_queries_whatever_it_holds(researcher_client, project):
    counts = []
    for size in (2, 60):
        address = url("detail", numbered(project, size))
        with CaptureQueriesContext(connection) as queries:
            researcher_client.get(address)
        counts.append(len(queries))
        assert not any("COUNT(" in query["sql"] or "OFFSET" in query["sql"] for query in queries)
    assert counts[0] == counts[1]


@pytest.mark.parametrize(
    ("text", "keys"),
    [("OLD dog", ["d0.0"]), ("d0.1", ["d0.1"]), ("d1", ["d1.0"]), ("élan", ["d1.0"]), ("%", ["d1.0"]), ("_", [])],
)
def test_search_finds_words_ids_and_documents(researcher_client, project, text, keys):
    corpus = make_corpus(project, SENTENCES, ["Élan rose 5 % ."])
    assert keys_on(researcher_client.get(url("detail", corpus), {"q": text})) == keys


@pytest.mark.parametrize("query", ["at=x", f"at={10**30}", "at=999999999", "until=-5", "show=run-0", "only=x&split=y"])
def test_an_address_that_makes_no_sense_still_shows_the_sentences(researcher_client, project, query):
    assert keys_on(researcher_client.get(f"{url('detail', make_corpus(project, SENTENCES))}?{query}")) == [
        "d0.0",
        "d0.1",
    ]


def test_statistics_give_rates_lengths_and_deletions_without_excluded_sentences(researcher_client, project):
    corpus = make_corpus(project, ["Of course it rained .", "Of course , the big dog ran home fast .", "A byline"])
    make_gold(corpus, lambda sentence: range(2, sentence.length))
    make_run(corpus, lambda sentence: range(sentence.length)).outputs.filter(sentence__key="d0.0").update(kept=None)
    corpus.sentences.filter(key="d0.2").update(excluded=True)
    page = researcher_client.get(url("statistics", corpus)).context
    gold, run = page["summaries"].values()
    assert (gold["count"], gold["rate"]) == (2, pytest.approx((3 / 5 + 8 / 10) / 2))
    assert (run["rate"], run["deletions_share"], run["uncut_share"]) == (1, 0.5, 0.5)
    assert (page["lengths"].tokens, page["lengths"].bars) == (15, [("1–5", 1), ("6–10", 1)])
    assert page["deletions"].words == [("of", 2, 1), ("course", 2, 1)]
    assert page["deletions"].phrases == [("of course", 2, None)]
    assert [bar.label for bar in page["deletions"].rates if bar.sentences] == ["51–60%", "71–80%"]


def test_a_large_corpus_is_sampled_for_its_deletions(project):
    source = numbered(project, 12).gold_sources.get()
    deletions = statistics.most_deleted(source, 3 * statistics.SAMPLE)
    assert (deletions.is_sample, deletions.compressions) == (True, 4)


def test_the_list_counts_and_shows_only_the_projects_published_corpora(researcher_client, project):
    numbered(project, 3).sentences.filter(key="d0.0").update(excluded=True)
    make_corpus(make_project(), SENTENCES)
    project.corpora.create(name="Half imported")
    [row] = researcher_client.get(reverse("corpora:list", args=[project.slug])).context["page"]
    assert (row.sentence_count, row.document_count, row.gold_count, row.run_count) == (2, 1, 1, 1)
