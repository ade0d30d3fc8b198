"""Record what a release stores and shows, in a folder named for its version. Never remake an earlier release's folder.

Run it in a checkout of that release, with PyTorch: `PYTHONPATH=. python PATH/TO/tests/released/make.py`.
The sentences are the demo's, the gold is model-labelled, and a program gave every answer and rating.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import django

os.environ |= {"TERSELY_HOME": tempfile.mkdtemp(), "DJANGO_SETTINGS_MODULE": "evaluation.site.settings"}
django.setup()

import make_site  # noqa: E402
import numpy as np  # noqa: E402
import surface  # noqa: E402
import transformers  # noqa: E402
from django.test import Client  # noqa: E402
from surface import SENTENCE, output_of  # noqa: E402

import compressor  # noqa: E402
from compressor.learned.features import Vocabulary, frequent_features  # noqa: E402
from compressor.learned.fitting import Schedule  # noqa: E402
from compressor.learned.training import gold_lessons, new_model, parse_examples, run  # noqa: E402
from compressor.metrics.files import read_gold  # noqa: E402
from compressor.neural.export import export  # noqa: E402
from compressor.neural.tuning import TunedEncoder  # noqa: E402
from compressor.stored import save_model  # noqa: E402
from compressor.training import OWN_STYLE  # noqa: E402

FOLDER = Path(__file__).with_name(compressor.__version__)
SCRATCH = Path(tempfile.mkdtemp())
DOCUMENTED = [
    *(f"compressor:{name}" for name in compressor.__all__),
    "compressor.lm:normalise",
    "compressor.metrics:Item",
    "compressor.metrics:Report",
    "compressor.metrics:evaluate",
    "compressor.metrics.files:read_gold",
    "compressor.parsing:install_parser",
    "compressor.parsing:tokenise",
    "compressor.scored:ScoredSentence",
    "compressor.explaining:Reason",
    "compressor.stored:was_trained_on",
    "compressor.training:Report",
    "compressor.training:train",
]
WIDTH = 16


def make_models(folder):
    """The networks are cut down, to 16 units, and have learnt the 40 sentences by heart."""
    corpus = FOLDER / "exports/corpus.jsonl"
    output_of("train", "tree", corpus, "--output", folder / "tree.tersely")
    output_of("train_lm", corpus, "--output", folder / "news.arpa.gz")
    examples, rng = parse_examples(read_gold(corpus).items, OWN_STYLE), np.random.default_rng(0)
    vocabulary = Vocabulary(frequent_features(example.sentence for example in examples))
    for kind, encoder in {"learned": None, "neural": TunedEncoder(tiny_bert(), width=WIDTH, seed=0)}.items():
        model = new_model(examples, vocabulary, WIDTH, 2, rng)
        run(model, gold_lessons(examples, vocabulary), Schedule(30, 5e-3, 8), rng, lambda *done: None, encoder)
        model.encoder = encoder and export(encoder)
        save_model(model.stored(), folder / f"{kind}.tersely")
    systems = {kind: {"system": folder / f"{kind}.tersely"} for kind in ("tree", "learned", "neural")}
    systems["sig"] = {"system": "sig", "lm": folder / "news.arpa.gz", "topics": folder / "news.topics.json"}
    plain = {"careful": False}
    return {
        name: list(compressor.Compressor(**each, **plain).compress(SENTENCE).kept) for name, each in systems.items()
    }


def tiny_bert():
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "on", "to", ",", ".", "##s"]
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.set_seed(0)
    transformers.BertModel(transformers.BertConfig(vocab_size=len(words), **sizes)).save_pretrained(SCRATCH / "bert")
    (SCRATCH / "bert/vocab.txt").write_text("\n".join(words))
    return str(SCRATCH / "bert")


def record_surface(user):
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    return {
        "modules": surface.modules(),
        "names": {key: value for name in DOCUMENTED for key, value in surface.describe(name).items()},
        "addresses": sorted(set(surface.addresses())),
        "keys": surface.json_keys(FOLDER, SCRATCH, client),
    }


def write_json(name, value):
    (FOLDER / name).write_text(json.dumps(value, indent=1) + "\n")


if FOLDER.exists():
    sys.exit(f"{FOLDER} exists.")
for part in ("exports", "models"):
    (FOLDER / part).mkdir(parents=True)
site = make_site.Site()
site.export(FOLDER / "exports")
write_json("models/kept.json", make_models(FOLDER / "models"))
site.queue_jobs(FOLDER / "models/learned.tersely")
output_of("backup", FOLDER / "site.zip")
write_json("site.json", site.secrets)
write_json("surface.json", record_surface(site.owner))
surface.write_names(FOLDER / "names.jsonl")
commands = {name: surface.flags(parser) for name, parser in surface.parsers().items()}
lines = ({"command": name, "flag": flag, **facts} for name in commands for flag, facts in commands[name].items())
(FOLDER / "flags.jsonl").write_text("".join(json.dumps(line) + "\n" for line in lines))
