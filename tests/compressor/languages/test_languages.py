import subprocess
import sys

import pytest
from django.core.management import CommandError, call_command

from compressor import Compressor, TerselyError
from compressor.formats import align
from compressor.languages import LANGUAGES, check_language, get_language
from compressor.languages.matching import LanguageWarning, is_plainly_foreign
from compressor.parsing import split_sentences, tokenise
from compressor.printing import print_kept, print_source, source_text
from tests.compressor.sentences import NEWS


@pytest.mark.parametrize(
    ("mark", "code"),
    [("pt-BR", "pt"), ("PT_br", "pt"), ("por", "pt"), ("Portuguese", "pt"), ("eng", "en"), ("no", "nb"), ("sw", "sw")],
)
def test_a_language_has_many_spellings(mark, code):
    assert get_language(check_language(mark)).code == code


def test_a_word_that_names_no_language_is_refused():
    with pytest.raises(TerselyError, match="short code"):
        check_language("../en")


def test_every_parsed_language_has_spacy_s_data_and_negations():
    assert all(own.function_words for own in LANGUAGES.values() if own.parser)
    assert [own.code for own in LANGUAGES.values() if own.parser and not own.negations] == ["en"]


def test_printing_does_not_import_spacy():
    code = "import sys, compressor.printing as p; p.print_kept([p.Token('a')], language='fr')"
    code += "; print('spacy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"


@pytest.mark.parametrize(
    ("language", "text", "tokens"),
    [
        ("de", "Am 3. Mai kam Dr. Weber (z. B. 2019).", "Am 3. Mai kam Dr. Weber ( z. B. 2019 ) ."),
        ("de", "Das war 2019.", "Das war 2019 ."),
        ("it", "L'estate è finita.", "L' estate è finita ."),
        ("hi", "किसान बाज़ार गया।", "किसान बाज़ार गया ।"),
        ("ar", "ذهب الولد، ثم عاد؟", "ذهب الولد ، ثم عاد ؟"),
        ("ja", "雨が降った。", "雨 が 降 っ た 。"),
        ("th", "เขาไปที่นั่น", "เขา ไป ที่ นั่ น"),
        ("sw", "Mvua ilinyesha, sana.", "Mvua ilinyesha , sana ."),
    ],
)
def test_each_language_has_its_own_tokens_and_prints_as_it_was(language, text, tokens):
    found = tokenise(text, language=language)
    assert [token.text for token in found] == tokens.split()
    assert print_source(found, language=language) == source_text(found) == text


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("de", ["Am 3. Mai besuchte Dr. Weber z. B. die neue Schule in Bonn.", "Danach fuhr sie nach Köln."]),
        ("de", ["Es war am 3. Tag im Jahr 2019.", "Kinder kamen, Eltern usw.", "Alle lachten."]),
        ("pt", ["O Sr. Silva mora na Av. Paulista.", "Ele saiu."]),
        ("pl", ["Wykład wygłosił prof. Nowak.", "Mieszka przy ul. Długiej."]),
        ("pl", ["Dałem im.", "Potem wyszedłem."]),
        ("fr", ["Envoie-moi le doc.", "Il est prêt."]),
        ("cs", ["Přednášel prof. Novák v Praze.", "Pak odešel."]),
        ("hi", ["डॉ. शर्मा कल दिल्ली गए।", "वे आज लौटे।"]),
        ("hy", ["Նա եկավ։", "Ես գնացի։"]),
        ("el", ["Πού είσαι;", "Είμαι εδώ."]),
        ("en", ["Approx. 40 people came.", "They left."]),
        ("es", ["Los EE. UU. votaron.", "Las FF. AA. no.", "Trabaja en RR. HH.", "Es del PP.", "Rajoy no."]),
        ("fr", ["Voir p. 12, cf. chap. 3.", "Il est parti.", "3 amis restent."]),
        ("ja", ["知事は「とても楽しみです。ぜひ来てください。」と述べた。", "「はい。」", "その後に帰った。"]),
        ("ja", [f"「{'とても楽しみです。' * 9}」と述べた。", "駅（新しい。広い）に着いた。"]),
        ("en", ["It opens at 9 a.m. Christmas day.", "At 9 a.m. James left.", "The U.S. Senate voted."]),
        ("en", ["It opens at 9 a.m. Monday and at 8 a.m. Fridays too.", "It shut at 5 p.m. Paris time."]),
        ("hi", ["किसान बाज़ार गया।", "वह लौट आया।"]),
        ("ar", ["هل ذهب الولد؟", "نعم ذهب."]),
        ("zh", ["他说：「下雨了。」", "我们走吧！"]),
        (
            "en",
            [
                "The effect was first shown by Okafor et al. (2019) in a study of bees.",
                "It was confirmed in Fig. 3 of a later paper by Prof. Lind.",
                "Sales rose by approx. 4% at Brill & Co.",
                "Nobody knows why.",
            ],
        ),
        ("en", ["Sen. May met Brill & Co. Chairman Ann Lee at Acme Inc.", "Profits fell, as Eq. 2 shows."]),
    ],
)
def test_each_language_has_its_own_sentences(language, sentences):
    found = list(split_sentences(" ".join(sentences), language=language))
    assert list(map(source_text, found)) == sentences
    assert found == [tokenise(sentence, language=language) for sentence in sentences]


@pytest.mark.parametrize(
    ("language", "text", "compression"),
    [
        ("es", "La ministra viajó a toda Italia.", "La ministra viajó a Italia."),
        ("xx", "Il dit : « Viens vite » !", "Il dit: «Viens»!"),
        ("de", "Er sagte laut »sehr gut« und ging.", "Er sagte »gut« und ging."),
        ("de", "Er sagte laut „sehr gut“ und ging.", "Er sagte „gut“ und ging."),
        ("nl", "Hij komt vaak 's avonds.", "Hij komt 's avonds."),
        ("nl", "Het ijs smelt.", "IJs smelt."),
        ("tr", "Dün iki kişi geldi.", "İki kişi geldi."),
        ("ka", "დღეს წვიმა მოდის.", "წვიმა მოდის."),
        ("zh", "他昨天去了北京。", "他去了北京。"),
        ("th", "เขาไปที่นั่น", "เขาที่นั่น"),
        ("he", "הגשר הישן ייסגר במאי.", "הגשר ייסגר."),
    ],
)
def test_a_compression_prints_in_its_language(language, text, compression):
    tokens = tokenise(text, language=language)
    kept = align(tokens, compression.replace("İ", "i")).kept
    assert print_kept(tokens, kept, articles=True, language=language) == compression


@pytest.mark.parametrize(
    ("language", "tokens", "printed"),
    [
        ("fr", "l' été dit : « viens » !", "L'été dit : « viens » !"),
        ("zh", "他 去 了 北京 。", "他去了北京。"),
        ("hi", "किसान गया ।", "किसान गया।"),
    ],
)
def test_tokenised_text_gets_its_language_s_spacing(language, tokens, printed):
    assert print_kept(tokenise(tokens, pretokenized=True), language=language) == printed


def test_a_study_gives_french_one_spacing():
    texts = ["Il dit: «viens»!", "Il dit : « viens » !"]
    assert {print_kept(tokenise(text, language="xx"), uniform=True, language="fr") for text in texts} == {texts[1]}


def test_only_text_that_is_plainly_not_english_is_taken_for_another_language():
    foreign = ["La ministra no viajó ayer a Italia con su equipo.", "Danach fuhr sie nach Köln.", "किसान बाज़ार गया"]
    english = [*NEWS, "Storm hits coast", "Real Madrid beat La Liga rivals De Gea", "", "42"]
    assert [text for text in foreign + english if is_plainly_foreign(text.split())] == foreign


def test_an_english_system_refuses_another_language_and_warns_of_unmarked_text():
    with pytest.raises(TerselyError, match=r"marked as Spanish. Train a system on Spanish gold"):
        Compressor(language="es")
    with pytest.warns(LanguageWarning, match="does not look like English"):
        Compressor().compress("La ministra no viajó ayer a Italia con su equipo.")


def test_tune_refuses_gold_in_another_language(tmp_path):
    (gold := tmp_path / "gold.csv").write_text("text,gold,lang\nLlovió mucho ayer.,Llovió.,es\n")
    with pytest.raises(CommandError, match="marked as Spanish"):
        call_command("tune", str(gold))


def test_compress_refuses_just_the_rows_that_are_marked_as_another_language(tmp_path, capfd):
    rows = tmp_path / "rows.csv"
    rows.write_text("text,Language\nLa ministra no viajó a Italia.,es\nThe old mill will reopen in June.,English\n")
    call_command("compress", str(rows), workers=1)
    refused, compressed = capfd.readouterr().out.splitlines()
    assert refused.startswith("[refused: The system learned compresses English, and this text is marked as Spanish.")
    assert "tersely train learned GOLD --language es" in refused
    assert "mill" in compressed
