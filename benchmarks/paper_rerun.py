"""Clarke and Lapata's experiment on 20 Written and 20 Broadcast test sentences, then on the whole test splits."""

import random
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

from benchmarks.common import argument_parser
from benchmarks.corpora import read_split
from compressor import Budget, Compressor, Request
from compressor.metrics import Item, Report, evaluate
from compressor.parsing import ParsedSentence, parse
from compressor.tuning import prepare, tune

CORPORA = ("written", "broadcast")
SENTENCES = 20
PAPERS_RATES = {"tree": "56.1%", "sen": "49.0%", "sig": "73.6%", "sig, the paper's tuning": "73.6%"}

Outputs = dict[str, list[tuple[int, ...]]]


def compress(
    systems: Mapping[str, Compressor], items: Sequence[Item], parsed: Sequence[ParsedSentence], match_gold: bool
) -> Outputs:
    """Every sentence is compressed within its document, which the significance score counts."""
    budgets = [Budget(tokens=len(item.golds[0])) if match_gold else Budget() for item in items]
    runs = groupby(range(len(items)), lambda index: items[index].document)
    documents = [[Request(parsed[index], budgets[index]) for index in run] for _, run in runs]
    return {
        name: [each.kept for document in system.compress_documents(documents) for each in document]
        for name, system in systems.items()
    }


def systems_for(data: Path, corpus: str) -> dict[str, Compressor]:
    weight = tune(prepare(read_split(data, corpus, "train").items)).weight
    print(f"λ by the paper's tuning, on 50 sentences of {corpus}.train: {weight:g}")
    return {
        **{name: Compressor(name) for name in ("tree", "lm", "mod", "sen", "sig")},
        "sig, the paper's tuning": Compressor("sig", weight=weight),
        "sig, discourse rules": Compressor("sig", discourse=True),
    }


def show(title: str, report: Report, papers_rates: Mapping[str, str]) -> None:
    size = f"{len(report.documents)} sentences, {report.document_count} documents"
    print(f"\n{title}: {size}, gold {report.gold_rate:.1%}\n")
    print("| System | Rate | Token F1 | 95% interval | Relation F1 | Copies | The paper's rate |\n" + "|---" * 7 + "|")
    for system, values in report.values.items():
        f1, rate = report.estimate(system), report.estimate(system, "rate").mean
        relations, copies = report.estimate(system, "relation_f1").mean, values["rate"].count(1) / len(values["rate"])
        figures = f"{rate:.1%} | {f1.mean:.3f} | {f1.low:.3f}–{f1.high:.3f} | {relations:.3f} | {copies:.0%}"
        print(f"| {system} | {figures} | {papers_rates.get(system, '')} |")


def main() -> None:
    data = argument_parser(__doc__).parse_args().data
    sample: list[Item] = []
    sampled: Outputs = {name: [] for name in PAPERS_RATES}
    for corpus in CORPORA:
        items, systems = read_split(data, corpus, "test").items, systems_for(data, corpus)
        parsed = list(parse(item.tokens for item in items))
        own = compress({name: systems[name] for name in PAPERS_RATES}, items, parsed, match_gold=False)
        show(f"{corpus}.test, own length", evaluate(items, own), PAPERS_RATES)
        show(f"{corpus}.test, gold's length", evaluate(items, compress(systems, items, parsed, match_gold=True)), {})
        drawn = random.Random(0).sample(range(len(items)), SENTENCES)
        sample += [items[index] for index in drawn]
        for name, outputs in sampled.items():
            outputs += [own[name][index] for index in drawn]
    show("The paper's design, own length", evaluate(sample, sampled), PAPERS_RATES)


if __name__ == "__main__":
    main()
