"""Makes the shipped model of risks. Needs PyTorch. Make it again after a new parser."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from sklearn.metrics import roc_auc_score
from tqdm import tqdm

from benchmarks.common import argument_parser, use_one_core
from compressor.parsing import ParsedSentence
from compressor.parsing.distilled import DistilledParser
from compressor.parsing.risks import places
from compressor.stored import SHIPPED_RISKS, StoredModel, save_model
from training.risks.network import Lesson, Network, fit
from training.risks.verdicts import Deletion, key, labelled_sentences
from training.texts import Sentence

FAULTY = 2


def lessons_from(labelled: Sequence[tuple[Sentence, list[Deletion]]]) -> list[Lesson]:
    deletions, lessons = {key(tokens): each for tokens, each in labelled}, []

    def collect(sentence: ParsedSentence, states: np.ndarray) -> tuple[float, ...]:
        rows = places(sentence)
        for each in deletions[key(sentence.tokens)]:
            lessons.append(Lesson(states[rows[each.top(sentence)]].astype(np.float16), each.verdict))
        return ()

    for _ in DistilledParser(collect).parse(tokens for tokens, _ in tqdm(labelled, "Parsing", disable=None)):
        pass
    return lessons


def stored(network: Network) -> StoredModel:
    arrays = {name: values.astype(np.float16) for name, values in network.weights().items()}
    return StoredModel("risks", {"edition": hashlib.sha256(arrays["reading"].tobytes()).hexdigest()[:8]}, arrays)


@torch.no_grad()
def report(network: Network, lessons: Sequence[Lesson]) -> str:
    odds = network(torch.from_numpy(np.stack([each.states for each in lessons])).float()).numpy()
    faulty = np.array([each.verdict >= FAULTY for each in lessons])
    caught = faulty[odds >= np.quantile(odds, 0.8)].sum() / faulty.sum()
    return (
        f"Of {len(lessons):,} dev deletions, {faulty.mean():.1%} are faulty. AUC {roc_auc_score(faulty, odds):.3f}; "
        f"the riskiest fifth holds {caught:.0%} of those."
    )


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--output", type=Path, default=SHIPPED_RISKS)
    options = parser.parse_args()
    use_one_core()
    torch.set_num_threads(1)
    training, dev = (lessons_from(labelled_sentences(options.data, split)) for split in ("train", "dev"))
    network = fit(training)
    save_model(stored(network), options.output)
    print(f"Wrote {options.output}, from {len(training):,} deletions. {report(network, dev)}")


if __name__ == "__main__":
    main()
