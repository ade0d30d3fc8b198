"""Makes the shipped models from the training splits: `neural` first, since it is the teacher of `learned`."""

import random
from pathlib import Path

from tqdm import tqdm

from benchmarks.common import argument_parser, use_one_core
from benchmarks.corpora import CORPORA, read_split
from compressor.formats import read_lines
from compressor.learned.distilling import distil, teach, teach_with_gold
from compressor.learned.model import GENTLE, HEADLINE, Model, Style
from compressor.learned.training import Example, parse_examples
from compressor.neural.training import train_neural
from compressor.parsing import parse, split_sentences
from compressor.punctuation import is_stop
from compressor.stored import SHIPPED, save_model
from compressor.tokens import Token
from compressor.training import progress_bar

UNLABELLED = {"wikinews": 8_000, "oanc-slate": 14_000}
# Chosen on dev: the gentle style keeps about as much as the gold does, and the headline style has its best F1.
# `neural` obeys fewer rules than `learned`, so it leans more on its pairs.
SHORT = Style(threshold=0.35, pair_weight=0.6)
STYLES = {
    "learned": {GENTLE: Style(threshold=0.7, pair_weight=0.1, levelling=1.0), HEADLINE: SHORT},
    "neural": {GENTLE: Style(threshold=0.85, pair_weight=0.25, levelling=1.0), HEADLINE: SHORT},
}


def training_examples(data: Path) -> list[Example]:
    styles = {corpus: HEADLINE if corpus == "google" else GENTLE for corpus in CORPORA}
    return [
        example
        for corpus, style in styles.items()
        for example in parse_examples(read_split(data, corpus, "train").items, style)
    ]


def unlabelled_sentences(data: Path) -> list[list[Token]]:
    sample = []
    for name, count in UNLABELLED.items():
        sentences = [
            tokens
            for document in read_lines(data / "lm-text" / f"{name}.txt.xz")
            for tokens in split_sentences(document)
            if 6 <= len(tokens) <= 55 and any(is_stop(token.text) for token in tokens[-2:])
        ]
        sample += random.Random(0).sample(sentences, len(sentences))[:count]
    return sample


def make_learned(examples: list[Example], data: Path) -> Model:
    teacher = Model.load(SHIPPED["neural"])
    unlabelled = unlabelled_sentences(data)
    taught = [teach_with_gold(teacher, example) for example in tqdm(examples, disable=None)]
    taught += [teach(teacher, sentence) for sentence in tqdm(parse(unlabelled), total=len(unlabelled), disable=None)]
    with progress_bar() as progress:
        return distil(examples, taught, progress)


def make_neural(examples: list[Example]) -> Model:
    with progress_bar() as progress:
        return train_neural(examples, progress)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("kind", choices=["neural", "learned"])
    options = parser.parse_args()
    use_one_core()
    examples = training_examples(options.data)
    model = make_neural(examples) if options.kind == "neural" else make_learned(examples, options.data)
    model.styles = STYLES[options.kind]
    save_model(model.stored(), SHIPPED[options.kind])
    print(f"Wrote {SHIPPED[options.kind]}, from the gold of {len(examples):,} sentences.")


if __name__ == "__main__":
    main()
