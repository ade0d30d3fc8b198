import io
import json
import zipfile

import numpy as np
import pytest

from compressor.errors import TerselyError
from compressor.stored import StoredModel, fingerprints, load_model, read_header, save_model, was_trained_on

SENTENCE = 'The mayor (a Green) didn’t say "yes".'


@pytest.fixture
def path(tmp_path):
    model = StoredModel("tree", {"depth": 3}, {"counts": np.arange(6).reshape(2, 3)}, fingerprints([SENTENCE]))
    save_model(model, tmp_path / "model.tersely")
    return tmp_path / "model.tersely"


def replace_member(path, name, content):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for member, data in (members | {name: content}).items():
            archive.writestr(member, data)


def test_a_model_comes_back_as_it_went_in(path):
    model = load_model(path, "tree")

    assert (model.kind, model.settings) == ("tree", {"depth": 3})
    assert {name: array.tolist() for name, array in model.arrays.items()} == {"counts": [[0, 1, 2], [3, 4, 5]]}


def test_the_same_model_gives_the_same_bytes(path):
    save_model(load_model(path), path.with_name("again"))

    assert path.with_name("again").read_bytes() == path.read_bytes()


@pytest.mark.parametrize(
    ("text", "known"),
    [
        (SENTENCE, True),
        ("the Mayor -LRB- a Green -RRB- did n't say `` yes '' .", True),
        ("The mayor (a Green) did say yes.", False),
    ],
)
def test_a_training_sentence_is_known_however_it_is_tokenised(path, text, known):
    assert was_trained_on(path, text) is known


def test_a_system_without_training_knows_no_sentence():
    assert not was_trained_on("sig", SENTENCE)


def test_a_model_that_is_trained_again_forgets_its_old_sentences(path):
    assert was_trained_on(path, SENTENCE)
    save_model(StoredModel("tree", {}, {}, fingerprints(["Another one."])), path)

    assert not was_trained_on(path, SENTENCE)


def test_a_failed_save_keeps_the_old_file_and_leaves_no_other(path):
    before = path.read_bytes()
    with pytest.raises(ValueError, match="allow_pickle"):
        save_model(StoredModel("tree", {}, {"objects": np.array([{}])}), path)

    assert path.read_bytes() == before
    assert list(path.parent.iterdir()) == [path]


def test_a_pickle_inside_is_refused(path):
    pickled = io.BytesIO()
    np.save(pickled, np.array([{}]), allow_pickle=True)
    replace_member(path, "counts.npy", pickled.getvalue())

    with pytest.raises(TerselyError, match="not a Tersely model"):
        load_model(path)


def test_another_version_says_what_to_do(path):
    replace_member(path, "header.json", json.dumps(read_header(path) | {"version": 2}))

    with pytest.raises(TerselyError, match=r"format version 2.*upgrade"):
        load_model(path)


def test_another_kind_is_named(path):
    with pytest.raises(TerselyError, match="holds a tree model, not a learned model"):
        load_model(path, "learned")


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.95])
def test_a_cut_file_is_refused(path, share):
    content = path.read_bytes()
    path.write_bytes(content[: int(share * len(content))])

    with pytest.raises(TerselyError, match="damaged"):
        load_model(path)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TerselyError, match=r"no model file at .*absent"):
        load_model(tmp_path / "absent")
