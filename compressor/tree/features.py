"""What the decision tree may ask about the machine: its stack, its input list and its last actions."""

from collections.abc import Iterator

from compressor.tree.constituents import Constituent
from compressor.tree.machine import Machine

Feature = tuple[str, str | int]
# Only these words are features, so a model holds no content words of the text that trained it.
FUNCTION_WORDS = frozenset({"ADP", "AUX", "CCONJ", "DET", "PART", "PRON", "PUNCT", "SCONJ"})
REPORTING_VERBS = frozenset({"say", "tell", "add", "report", "announce", "accord", "think", "know", "mean"})


def describe(machine: Machine) -> dict[str, str | int]:
    """The machine's features by name. A string is a category, and an integer is a quantity."""
    if machine.untyped:
        return {"untyped": machine.sentence.pos[machine.kept[-1]]}
    return dict([*_stack(machine), *_actions(machine), *_words(machine), *_constituents(machine)])


def _stack(machine: Machine) -> Iterator[Feature]:
    yield "stack size", len(machine.stack)
    yield "kept", len(machine.kept)
    yield "kept a verb", int(any(machine.sentence.pos[index] in ("VERB", "AUX") for index in machine.kept))
    for depth, tree in enumerate(reversed(machine.stack[-3:])):
        yield f"stack {depth} label", tree.label
        yield f"stack {depth} relation", machine.sentence.deps[tree.source.head]
    if reduction := machine.completed_phrase():
        yield "completed", 1
        yield "completed label", reduction.label
        yield "completed size", reduction.size


def _actions(machine: Machine) -> Iterator[Feature]:
    for age, action in enumerate(reversed(machine.history[-3:])):
        yield f"action {age} kind", action.kind
        yield f"action {age} label", action.label
    yield "words just dropped", machine.position - (machine.kept[-1] + 1 if machine.kept else 0)
    if machine.last_drop is not None and machine.last_drop.end == machine.position:
        yield "just dropped", machine.sentence.deps[machine.last_drop.head]


def _words(machine: Machine) -> Iterator[Feature]:
    sentence, here = machine.sentence, machine.position
    yield "read", here
    yield "left", len(sentence) - here
    yield "length", len(sentence)
    yield "side of root", (here > sentence.root) - (here < sentence.root)
    yield "in brackets", int(any(a <= here <= b and sentence.words[a] in "([" for b, a in machine.openers.items()))
    if here in machine.openers:
        yield "opener", _fate(machine, machine.openers[here])
    for offset in (-1, 0, 1, 2):
        if 0 <= (index := here + offset) < len(sentence):
            yield f"word {offset} tag", sentence.tags[index]
            yield f"word {offset} relation", sentence.deps[index]
            if sentence.pos[index] in FUNCTION_WORDS and offset < 2:
                yield f"word {offset} text", sentence.words[index].lower()
    before = [child for child in sentence.children[here] if child < here]
    yield "dependants kept", sum(child in machine.kept for child in before)
    yield "dependants dropped", sum(child not in machine.kept for child in before)
    yield "head", _fate(machine, sentence.heads[here])
    yield "head relation", sentence.deps[sentence.heads[here]]
    yield "reports", int(sentence.lemmas[here] in REPORTING_VERBS)


def _constituents(machine: Machine) -> Iterator[Feature]:
    chain = machine.beginning_at[machine.position]
    yield "constituents", len(chain)
    for name in chain:
        yield f"begins {name}", 1
    # The whole sentence can't be dropped, so the largest of the others comes first.
    inner = [constituent for constituent in chain.values() if constituent.parent is not None]
    for rank, constituent in enumerate(reversed(inner[-2:])):
        yield from ((f"constituent {rank} {name}", value) for name, value in _constituent(machine, constituent))


def _constituent(machine: Machine, constituent: Constituent) -> Iterator[Feature]:
    sentence = machine.sentence
    governor = sentence.heads[constituent.head]
    yield "label", constituent.label
    yield "relation", sentence.deps[constituent.head]
    yield "tag", sentence.tags[constituent.head]
    yield "size", len(constituent)
    yield "depth", len(sentence.ancestors(constituent.head))
    yield "words after", len(sentence) - constituent.end
    yield "next tag", sentence.tags[constituent.end] if constituent.end < len(sentence) else ""
    yield "governor", _fate(machine, governor)
    yield "governor part of speech", sentence.pos[governor]
    yield "governor relation", sentence.deps[governor]
    yield "governor reports", int(sentence.lemmas[governor] in REPORTING_VERBS)


def _fate(machine: Machine, index: int) -> str:
    if index >= machine.position:
        return "ahead"
    return "kept" if index in machine.kept else "dropped"
