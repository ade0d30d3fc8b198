"""The quality tables: token F1 and rate, changes of meaning, stranded words, and speed."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from statistics import median

import spacy

from benchmarks.common import argument_parser, cpu_seconds, print_table, read_rows, use_one_core
from benchmarks.corpora import CORPORA, read_split
from benchmarks.faults import drops_negation, leaves_mark_open
from benchmarks.referee import TREES
from benchmarks.soundness import print_agreement, print_meaning, print_stranded
from compressor import Budget, Compressor, Token
from compressor.formats import read_outputs
from compressor.metrics import COPY, FIRST_WORDS, Item, Report, Rewrite, evaluate
from compressor.metrics.files import GoldCorpus, output_compression
from compressor.metrics.measures import Compression
from compressor.objective import Scores
from compressor.parsing import DEFAULT_PARSER, ParsedSentence, Parser, find_parser, get_parser

GENTLE, HEADLINE = ("learned", "neural"), ("headline", "neural-headline")
PEERS = ("tagger", "lstm", "slahan")
CEILING = "best under the careful rules"
ROUNDS = 3

Outputs = dict[str, list[Compression]]


def compress(items: Sequence[Item], sentences: Sequence[ParsedSentence], compressor: Compressor) -> tuple[list, list]:
    """The outputs at the length of each first gold, and at the system's own."""
    documents: dict[str, list[ParsedSentence]] = {}
    for item, sentence in zip(items, sentences, strict=True):
        documents.setdefault(item.document, []).append(sentence)
    scored = {id(each.parsed): each for part in compressor.score_documents([*documents.values()]) for each in part}
    ordered = [scored[id(sentence)] for sentence in sentences]
    budgets = [Budget(tokens=len(item.words(item.golds[0]))) for item in items]
    matched = [each.compress(budget).kept for each, budget in zip(ordered, budgets, strict=True)]
    return matched, [each.compress().kept for each in ordered]


def ceiling(items: Sequence[Item], compressor: Compressor) -> list[Compression]:
    """The best that any scores could do under a system's rules, at the gold's length: the golds are the scores."""
    [scored] = compressor.score_documents([parses(items, compressor.parser)])
    outputs = []
    for item, each in zip(items, scored, strict=True):
        golds = [set(gold) for gold in item.golds if not isinstance(gold, Rewrite)]
        size = len(item.words(item.golds[0]))
        votes = [sum(1 / (size + len(gold)) for gold in golds if at in gold) for at in range(len(item.tokens))]
        outputs.append(replace(each, scores=Scores(votes)).compress(Budget(tokens=size)).kept)
    return outputs


def parses(items: Sequence[Item], parser: Parser) -> list[ParsedSentence]:
    return _parse_once(tuple(tuple(item.tokens) for item in items), parser)


@cache
def _parse_once(sentences: tuple[tuple[Token, ...], ...], parser: Parser) -> list[ParsedSentence]:
    return list(parser.parse(sentences))


def peer_outputs(data: Path, gold: GoldCorpus) -> Outputs:
    """A peer's empty line scores zero."""
    files = {name: read_outputs(data / "peer-outputs" / f"google.test.{name}.txt", gold.ids) for name in PEERS}
    return {
        name: [output_compression(item, row) if row else () for item, row in zip(gold.items, file.rows, strict=True)]
        for name, file in files.items()
    }


def cell(report: Report, system: str) -> str:
    bag = ", by bag of tokens" * report.bag_of_tokens
    return f"{report.estimate(system).mean:.3f} ({report.estimate(system, 'rate').mean:.0%}{bag})"


def count_faults(sentences: Sequence[ParsedSentence], outputs: Sequence[Compression]) -> str:
    pairs = [
        (sentence, set(kept))
        for sentence, kept in zip(sentences, outputs, strict=True)
        if not isinstance(kept, Rewrite)
    ]
    return " / ".join(str(sum(check(*pair) for pair in pairs)) for check in (drops_negation, leaves_mark_open))


def print_corpus(data: Path, corpus: str, split: str) -> None:
    gold = read_split(data, corpus, split)
    items, sentences = gold.items, parses(gold.items, get_parser())
    compressors = {name: Compressor(name) for name in ("tree", "sig")}
    for name in HEADLINE if corpus == "google" else GENTLE:
        compressors[name] = Compressor(name)
        compressors[f"{name} --no-careful"] = Compressor(name, careful=False)
    if corpus != "google":
        compressors[f"learned --parser {DEFAULT_PARSER}"] = Compressor("learned", parser=DEFAULT_PARSER)
    matched: Outputs = {}
    own = peer_outputs(data, gold) if (corpus, split) == ("google", "test") else {}
    for name, compressor in compressors.items():
        matched[name], own[name] = compress(items, parses(items, compressor.parser), compressor)
    # Each system is scored alone, so that a peer that rewrites a word changes the measure for itself only.
    matched_reports, own_reports = (
        {name: evaluate(items, {name: rows}, relations=False) for name, rows in outputs.items()}
        for outputs in (matched, own)
    )
    baselines = own_reports["sig"]
    rows = {FIRST_WORDS: [cell(baselines, FIRST_WORDS), "", "", ""], COPY: ["", cell(baselines, COPY), "", ""]}
    for name in own:
        rows[name] = [
            cell(matched_reports[name], name) if name in matched else "",
            cell(own_reports[name], name),
            count_faults(sentences, matched[name]) if name in matched else "",
            count_faults(sentences, own[name]),
        ]
    best = evaluate(items, {CEILING: ceiling(items, Compressor())}, relations=False)
    rows[CEILING] = [cell(best, CEILING), "", "", ""]
    print(f"{corpus}.{split}: {len(items):,} sentences, of which the gold keeps {baselines.gold_rate:.0%}\n")
    print_table(["System", "Gold's length", "Own length", "Faults, gold's length", "Faults, own length"], rows)
    if "slahan" in own:
        print_against_slahan(items, own)


def print_against_slahan(items: Sequence[Item], own: Outputs) -> None:
    report = evaluate(items, own, relations=False)
    for name in (name for name in own if name.startswith(HEADLINE)):
        gap = report.compare(name, "slahan").difference
        print(f"{name} less slahan, own length: {gap.mean:+.3f}, 95% interval {gap.low:+.3f} to {gap.high:+.3f}")
    print()


def print_speed(data: Path) -> None:
    """Raw text in and text out, against spaCy's own pipeline on the same text."""
    texts = [row["text"] for row in read_rows(data, "google.dev")]
    nlp = spacy.load(find_parser(), exclude=["ner", "senter"])
    works = {"spaCy's parse": lambda: list(nlp.pipe(texts, batch_size=64))}
    compressors = {name: Compressor(name) for name in ("sig", *GENTLE)}
    compressors[f"learned --parser {DEFAULT_PARSER}"] = Compressor("learned", parser=DEFAULT_PARSER)
    for name, compressor in compressors.items():
        compressor.compress(texts[0])
        works[name] = partial(lambda each: list(each.compress_documents([text] for text in texts)), compressor)
    rounds = [{name: cpu_seconds(work)[0] for name, work in works.items()} for _ in range(ROUNDS)]
    rows = {
        name: [
            f"{1000 * median(times[name] for times in rounds) / len(texts):.1f}",
            f"{median(times[name] / next(iter(times.values())) for times in rounds):.1f}",
        ]
        for name in works
    }
    print_table(["One core", "ms a sentence", "Times the parse"], rows)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--split", choices=["dev", "test"], default="test")
    parser.add_argument("--only", choices=[*CORPORA, "meaning", "stranded", "speed"], help="one table")
    parser.add_argument("--trees", type=Path, default=TREES, help="the folder that benchmarks.referee wrote")
    options = parser.parse_args()
    use_one_core()
    print("Token F1 (rate). Faults: sentences that lose a negation / that leave a quote or bracket open.\n")
    for corpus in CORPORA:
        if options.only in (None, corpus):
            print_corpus(options.data, corpus, options.split)
    if options.only in (None, "meaning"):
        print_meaning(options.split)
    if options.only in (None, "speed"):
        print_speed(options.data)
    if options.only in (None, "stranded"):
        print_agreement(options.trees, options.split)
        print_stranded(options.trees, options.split)


if __name__ == "__main__":
    main()
