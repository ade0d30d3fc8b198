"""Checks of an output that share no code with the rules, so that they can catch the rules out."""

from collections.abc import Set

from compressor.parsing import ParsedSentence

NEGATIONS = {"not", "n't", "never", "no", "without", "neither", "nor", "cannot"}
CLOSERS = {"(": ")", "[": "]", "{": "}"}


def drops_negation(sentence: ParsedSentence, kept: Set[int]) -> bool:
    """Whether a negation has gone while the word that it hangs on, or the object of "without", stays."""
    for index, word in enumerate(word.lower() for word in sentence.words):
        if index in kept or word not in NEGATIONS:
            continue
        if word == "no" and (
            sentence.deps[index] == "intj" or sentence.words[index + 1 : index + 2] in ((".",), (",",))
        ):
            continue  # "No, thanks" and "No. 10".
        if any(other in kept for other in (sentence.children[index] if word == "without" else [sentence.heads[index]])):
            return True
    return False


def leaves_mark_open(sentence: ParsedSentence, kept: Set[int]) -> bool:
    """Whether a bracket or a double quote lacks its partner, or no apostrophe follows an opening single quote."""
    waiting: list[str] = []
    words = [sentence.words[index] for index in sorted(kept)]
    for word in words:
        if word in CLOSERS:
            waiting.append(CLOSERS[word])
        elif word in CLOSERS.values() and (not waiting or waiting.pop() != word):
            return True
    singles = [sentence.tokens[index].text for index in sorted(kept) if sentence.words[index] == "'"]
    return bool(waiting) or words.count('"') % 2 == 1 or singles[-1:] in (["`"], ["‘"])
