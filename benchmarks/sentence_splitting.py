"""Tersely's sentence splitter against spaCy's parser, on paragraphs made of five sentences of each dev split."""

from collections.abc import Iterable
from itertools import accumulate

import spacy

from benchmarks.common import argument_parser, token_documents
from benchmarks.corpora import CORPORA
from compressor.parsing import find_parser, split_sentences
from compressor.printing import print_source, source_text


def spans(sentences: Iterable[str]) -> set[tuple[int, int]]:
    """Where each sentence starts and ends, counted without spaces."""
    ends = list(accumulate(len("".join(sentence.split())) for sentence in sentences))
    return set(zip([0, *ends], ends, strict=False))


def main() -> None:
    data = argument_parser(__doc__).parse_args().data
    nlp = spacy.load(find_parser(), exclude=["ner"])
    splitters = {
        "Tersely": lambda text: map(source_text, split_sentences(text)),
        "spaCy's parser": lambda text: (sentence.text for sentence in nlp(text).sents),
    }
    for corpus in CORPORA:
        texts = [print_source(tokens) for document in token_documents(data, f"{corpus}.dev") for tokens in document]
        paragraphs = [texts[start : start + 5] for start in range(0, len(texts), 5)]
        for name, split in splitters.items():
            right = sum(len(spans(paragraph) & spans(split(" ".join(paragraph)))) for paragraph in paragraphs)
            print(f"{corpus}, {name}: {right / len(texts):.1%} of sentences exactly right")


if __name__ == "__main__":
    main()
