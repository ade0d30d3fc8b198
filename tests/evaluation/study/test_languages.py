"""The language of the pages, and of the sentences."""

import gettext
import re
from dataclasses import replace
from pathlib import Path

import pytest
from django.conf import settings
from django.utils import translation

import evaluation.study
from evaluation.study import preset
from evaluation.study.design.checks import find_warnings
from evaluation.study.design.drafts import ConditionSpec, change_design, create_study
from evaluation.study.design.lifecycle import open_study
from evaluation.study.design.stimuli import gather
from evaluation.study.models import Study
from evaluation.study.protocol import LANGUAGES, Protocol
from tests.evaluation.study.studies import JSON, Visitor, make_draft, make_study, url, without, wording_data
from tests.factories import make_corpus, make_run

PACKAGE = Path(evaluation.study.__file__).parent
OTHERS = [code for code in LANGUAGES if code != "en"]


def compiled(code):
    return gettext.translation("django", PACKAGE / "locale", [code])._catalog


@pytest.mark.parametrize("code", OTHERS)
def test_every_marked_text_has_a_compiled_translation(code):
    templates = "".join(path.read_text() for path in settings.TEMPLATES[0]["DIRS"][0].rglob("*.html"))
    source = "".join(path.read_text() for path in PACKAGE.rglob("*.py"))
    marked = {text for _, text in re.findall(r"""{% translate (["'])(.+?)\1 %}""", templates)}
    marked |= set(re.findall(r'(?:gettext|\b_)\("([^"]+)"\)', source))
    assert len(marked) > 120
    assert marked - compiled(code).keys() == set()


@pytest.mark.parametrize("code", OTHERS)
@pytest.mark.parametrize("name", preset.PRESETS)
def test_a_preset_is_translated_whole_and_back(name, code):
    english, other = Protocol.of(name), Protocol.of(name, code)
    for field in ("title", "consent", "instructions", "debrief", "prompt"):
        assert not set(getattr(english, field).split("\n\n")) & set(getattr(other, field).split("\n\n"))
    assert other.questions[0]["accepted"] == other.questions[0]["choices"][:1]
    back = other.in_language("en")
    assert back.questions[0]["text"] == f"Are you a native speaker of {LANGUAGES[code]}?"
    assert replace(back, questions=english.questions) == english
    assert "were made automatically" in other.in_language("en").instructions


@pytest.mark.parametrize(
    ("sentences", "pages", "asked"),
    [
        ("en", "de", "Ist Englisch Ihre Muttersprache?"),
        ("de", "de", "Ist Deutsch Ihre Muttersprache?"),
        ("pt-BR", "es", "¿Es el portugués su lengua materna?"),
        ("it", "en", "Are you a native speaker of Italian?"),
    ],
)
def test_the_default_question_is_about_the_language_of_the_sentences(sentences, pages, asked):
    assert Protocol.of(language=sentences).in_language(pages).questions[0]["text"] == asked


def test_screening_for_another_language_than_that_of_the_sentences_is_warned_of(project):
    study = make_draft(project, 4, Protocol.of(language="de"))

    def warnings():
        return [each.message for each in find_warnings(gather(Study.objects.get())) if "speakers" in each.message]

    assert warnings() == ["The sentences are not all in German, but the study screens for German speakers."]
    change_design(study, protocol_data=Protocol.of().in_language("de").as_json())
    assert warnings() == []


def test_changing_the_language_keeps_the_researchers_own_paragraphs(project, researcher_client):
    study = make_draft(project, 1)
    changes = {"language": "fr", "consent": f"{preset.CONSENT}\r\n\r\nContact: Dr Who", "separate_scales": "on"}
    researcher_client.post(url(study, "wording/"), wording_data(study.protocol) | changes)
    protocol = Study.objects.get().protocol
    assert protocol.consent.startswith("Nous étudions")
    assert protocol.consent.endswith("\n\nContact: Dr Who")
    assert "Notez sa **grammaire**" in protocol.instructions


def test_a_german_study_speaks_german_from_consent_to_the_end(project):
    visitor = Visitor(make_study(project, 1, Protocol.of(language="de-AT")))
    assert '<html lang="de">' in visitor.page
    assert "zwingend erforderlich" in visitor.join("")
    assert "Ihre Aufgabe" in visitor.join("Ja")
    assert "Satz 1 von 1" in visitor.post("begin")
    refusal = visitor.client.post(f"{visitor.link}score/", {"ticket": visitor.ticket}, headers=JSON).json()
    assert refusal == {"error": "Nicht gespeichert. Wählen Sie eine Bewertung von 1 bis 5."}
    assert "Vielen Dank!" in visitor.rate(4)
    assert translation.get_language() == settings.LANGUAGE_CODE


@pytest.mark.parametrize(
    ("language", "text", "shown"),
    [
        ("es", "Ella viajó a la Italia .", 'lang="es" dir="auto">Ella viajó a Italia.'),
        ("ar", "BBC قالت إن الوزير سافر .", 'lang="ar" dir="rtl">BBC قالت إن سافر.'),
    ],
)
def test_a_sentence_is_printed_as_its_own_language_does(project, language, text, shown):
    corpus = make_corpus(project, [text], language=language)
    specs = [ConditionSpec(make_run(corpus, without(3), name).name, "run", name) for name in "ab"]
    study = create_study(project, "Study", corpus.sentences.all(), specs)
    open_study(study)
    assert shown in Visitor(study).start().post("reveal")
