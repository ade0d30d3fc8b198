import pytest
import spacy

from compressor import TerselyError
from compressor.parsing import MissingParserError, find_parser, get_parser, parse, tokenise
from tests.compressor.sentences import NEWS, parsed


def test_penn_tokens_parse_as_the_raw_text_does():
    raw = parsed('"We can\'t pay," said Jo (the cook).')
    [penn] = parse([tokenise("`` We ca n't pay , '' said Jo -LRB- the cook -RRB- .", pretokenized=True)])
    assert (penn.words, penn.tags, penn.deps, penn.heads) == (raw.words, raw.tags, raw.deps, raw.heads)
    assert penn.lemmas[2:4] == ("can", "not")


def test_a_list_of_tokens_is_always_one_tree():
    sentence = parsed("It rained. We stayed in. Nobody came.")
    assert sentence.subtree(sentence.root) == list(range(len(sentence)))


def test_a_batch_parses_as_single_sentences_do():
    assert list(parse(tokenise(text) for text in NEWS)) == [parsed(text) for text in NEWS]


def test_the_tree_can_be_walked():
    sentence = parsed("The old man slept.")
    assert (sentence.root, sentence.subtree(2), sentence.ancestors(0)) == (3, [0, 1, 2], [2, 3])


def test_the_model_can_be_named_by_its_folder_in_the_environment(monkeypatch):
    folder = find_parser()
    monkeypatch.setenv("TERSELY_PARSER", str(folder.parent))
    assert find_parser() == folder


def test_an_unknown_model_is_named():
    with pytest.raises(MissingParserError, match="no_such_model is neither"):
        get_parser("no_such_model")


def test_a_model_that_cannot_parse_is_refused(tmp_path):
    spacy.blank("en").to_disk(tmp_path)
    with pytest.raises(TerselyError, match="not an English dependency parser"):
        get_parser(str(tmp_path))
