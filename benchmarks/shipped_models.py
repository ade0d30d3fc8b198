"""Makes the shipped models from the training splits: `neural` first, since it is the teacher of `learned`."""

import argparse
import random
from pathlib import Path

from tqdm import tqdm

from benchmarks.corpora import CORPORA, read_split
from compressor.formats import read_lines
from compressor.learned.distilling import distil, teach, teach_with_gold
from compressor.learned.model import GENTLE, HEADLINE, Model
from compressor.learned.training import Example, parse_examples
from compressor.neural.training import train_neural
from compressor.parsing import parse, split_sentences
from compressor.punctuation import is_stop
from compressor.stored import SHIPPED, save_model
from compressor.tokens import Token
from compressor.training import progress_bar

UNLABELLED = {"wikinews": 8_000, "oanc-slate": 24_000}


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
        sample += random.Random(0).sample(sentences, min(count, len(sentences)))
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=["neural", "learned"])
    parser.add_argument("--data", type=Path, required=True)
    options = parser.parse_args()
    examples = training_examples(options.data)
    model = make_neural(examples) if options.kind == "neural" else make_learned(examples, options.data)
    save_model(model.stored(), SHIPPED[options.kind])
    print(f"Wrote {SHIPPED[options.kind]}, from the gold of {len(examples):,} sentences.")


if __name__ == "__main__":
    main()
