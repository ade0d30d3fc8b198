import io
import json

import pytest
from django.core.management import CommandError, call_command

from compressor import Compressor
from compressor.errors import TerselyError
from compressor.management.commands import train as train_command
from compressor.metrics import Item, Rewrite
from compressor.parsing import tokenise
from compressor.printing import source_text
from compressor.stored import SHIPPED, load_model, was_trained_on
from compressor.training import train
from tests.compressor.made_up_gold import made_up_items

NEW_SENTENCE = "The quiet doctor really laughed in the corridor."


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    path, steps = tmp_path_factory.mktemp("model") / "own.tersely", []
    items = made_up_items(40, per_document=4)
    report = train("learned", items, path, progress=lambda *step: steps.append(step))
    return path, items, report, steps


def run(*arguments):
    output = io.StringIO()
    call_command(train_command.Command(), *map(str, arguments), stdout=output)
    return output.getvalue()


@pytest.fixture
def corpus(tmp_path):
    rows = [
        {"text": source_text(item.tokens), "compression": source_text(item.tokens, item.golds[0])}
        for item in made_up_items(24)
    ]
    (tmp_path / "gold.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return tmp_path / "gold.jsonl"


def test_a_few_dozen_sentences_teach_a_new_style(trained):
    path, _, report, _ = trained

    assert Compressor(path).compress(NEW_SENTENCE).text == "The quiet doctor really laughed."
    assert Compressor("learned").compress(NEW_SENTENCE).text != "The quiet doctor really laughed."
    assert report.trained.own_f1 > 0.95 > report.shipped.own_f1
    assert report.trained.own_rate == pytest.approx(report.gold_rate, abs=0.03)


def test_progress_counts_up_to_its_total(trained):
    steps = trained[3]

    assert steps == [(done, len(steps)) for done in range(1, len(steps) + 1)]


def test_whole_documents_are_held_out_and_only_the_others_are_marked(trained):
    path, items, report, _ = trained

    held = [item.document for item in items if not was_trained_on(path, source_text(item.tokens))]

    assert (report.sentences, report.dev_sentences) == (32, 8)
    assert (len(held), len(set(held))) == (8, 2)


def test_a_model_also_knows_the_sentences_of_the_one_it_started_from(trained):
    assert set(load_model(trained[0]).fingerprints) > set(load_model(SHIPPED["learned"]).fingerprints)


def test_the_same_seed_gives_the_same_file(trained, tmp_path):
    train("learned", trained[1], tmp_path / "again.tersely")

    assert (tmp_path / "again.tersely").read_bytes() == trained[0].read_bytes()


def test_one_long_document_and_repeated_sentences_still_give_an_unseen_dev_set(tmp_path):
    report = train("tree", 2 * made_up_items(20, per_document=20), tmp_path / "tree.tersely")

    assert (report.sentences, report.dev_sentences) == (34, 6)


def test_a_dev_corpus_loses_the_sentences_that_training_has_and_rewrites_are_counted(tmp_path):
    items = made_up_items(25)
    rewritten = Item(tokenise("It rained all day."), [Rewrite(tokenise("It was wet."))])

    report = train("tree", [*items[:20], rewritten], tmp_path / "tree.tersely", dev=items[18:])

    assert (report.sentences, report.left_out, report.dev_sentences) == (20, 1, 5)
    assert "Left out 1 whose gold does more than delete words." in report.summary()


@pytest.mark.parametrize(
    ("kind", "items", "message"),
    [
        ("learned", [], "at least 20 different sentences.*has 0"),
        ("learned", 3 * made_up_items(19), "at least 20 different sentences.*has 19"),
        ("neural", made_up_items(40), "at least 100 different sentences"),
        ("learned", [Item(item.tokens, [range(9)]) for item in made_up_items(20)], "nothing to learn"),
        ("sig", made_up_items(20), "no kind of model named 'sig'"),
    ],
)
def test_a_corpus_that_cannot_teach_is_refused(kind, items, message, tmp_path):
    with pytest.raises(TerselyError, match=message):
        train(kind, items, tmp_path / "own.tersely")

    assert list(tmp_path.iterdir()) == []


def test_stopping_from_the_progress_callback_writes_nothing(tmp_path):
    def stop(done, total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train("learned", made_up_items(20), tmp_path / "own.tersely", progress=stop)

    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("kind", ["tree", "learned"])
def test_the_command_writes_a_system_and_gives_its_dev_score(kind, corpus):
    model = corpus.with_name("own.tersely")

    output = run(kind, corpus, "-o", model)

    assert output.startswith(f"Trained a {kind} model on 20 sentences.\n")
    assert "token F1 1.000 at the gold's length (keeping 67%)" in output
    assert Compressor(model).compress(NEW_SENTENCE).text == "The quiet doctor really laughed."


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("learned gold.jsonl -o gold.jsonl", "would be overwritten"),
        ("learned gold.jsonl -o absent/own.tersely", "a folder that exists"),
        ("learned absent.jsonl -o own.tersely", "absent.jsonl"),
        ("learned gold.jsonl -o own.tersely --dev gold.jsonl", "dev corpus has no sentence"),
        ("learned gold.jsonl -o own.tersely --epochs 0", "at least 1"),
        ("learned gold.jsonl -o own.tersely --encoder bert", "only for neural"),
        ("tree gold.jsonl -o own.tersely --epochs 2", "only for learned and neural"),
    ],
)
def test_the_command_names_bad_input_and_changes_nothing(arguments, message, corpus, monkeypatch):
    monkeypatch.chdir(corpus.parent)
    before = corpus.read_bytes()

    with pytest.raises(CommandError, match=message):
        run(*arguments.split())

    assert {path: path.read_bytes() for path in corpus.parent.iterdir()} == {corpus: before}
