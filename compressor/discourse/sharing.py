"""Split one budget between the sentences of a document, so that the sum of their scores is the highest possible."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from compressor.budgets import Budget, tolerance
from compressor.choosing import ScoredSentence, minimum_length
from compressor.errors import TerselyError
from compressor.punctuation import is_word
from compressor.relaxing import LAST_RESORT
from compressor.results import Compression
from compressor.solvers import Length
from compressor.tokens import Token

Options = dict[int, Compression]  # by length
# Sentences times possible total lengths: the size of the search's table, at two bytes a cell.
MOST_CELLS = 100_000_000
LEFT_OUT = "The sentence was left out whole, so that its document fits the length."


def share_budget(sentences: Sequence[ScoredSentence], budget: Budget) -> list[Compression]:
    """Compress a document to a length that holds for the whole of it.

    As for one sentence, a rate takes the nearest length that the rules allow, and the other budgets are promises.
    Where the rules leave no room for every sentence, the later ones go whole: those keep no token.
    """
    if not budget.lengths_given():
        raise TerselyError("A budget for a whole document needs a length: a rate, or a number of words or characters.")
    if len(sentences) < 2:
        return [sentence.compress(budget) for sentence in sentences]
    pins = Budget(keep=budget.keep, drop=budget.drop)
    unit, total = _total_length(sentences, budget)
    # A document is counted as printed, with one space or line break after each sentence but the last.
    space = int(unit == "chars")
    options = [{size + space: each for size, each in own.every_length(pins, unit).items()} for own in sentences]
    most = total.high if total.target is None else total.target + tolerance(total.target)
    if sum(map(min, options)) <= most and (chosen := best_split(options, total)):
        return chosen
    pinned = [index for index, sentence in enumerate(sentences) if pins.pins(sentence.parsed.tokens)[0]]
    # A rate is never refused, so at the least one sentence stays.
    for staying in chain(_selections(options, pinned, total.target or most), [[0]] if total.target else []):
        if chosen := best_split([options[index] for index in staying], total):
            found = dict(zip(staying, chosen, strict=True))
            return [found.get(index) or _left_out(each[min(each)]) for index, each in enumerate(options)]
    raise TerselyError(_why_impossible(options, pinned, total, unit))


def even_share(sentences: Sequence[Sequence[Token]], budget: Budget) -> Budget:
    """The rate at which every sentence would have to be cut, for the document to have this length."""
    tokens = [token for sentence in sentences for token in sentence]
    if budget.max_chars:
        wanted, size = budget.max_chars, sum(len(token.text + token.space) for token in tokens)
    elif words := budget.words or budget.max_words or budget.min_words:
        wanted, size = words, sum(is_word(token.text) for token in tokens)
    else:
        wanted, size = budget.target_tokens(len(tokens)) or len(tokens), len(tokens)
    return budget.with_length(rate=min(1, wanted / max(size, 1)))


def _selections(options: Sequence[Options], pinned: list[int], most: int) -> Iterator[list[int]]:
    """Which sentences might stay, best first: those with a pin, and as many of the opening ones as have room.

    A sentence has room if it fits at the paper's minimum length. Later tries add one more at its very shortest.
    """
    staying, room = list(pinned), most - sum(min(options[index]) for index in pinned)
    comfortable = room
    for index, each in enumerate(options):
        if index in pinned or min(each) > room:
            continue
        least = minimum_length(len(each[min(each)].tokens))
        comfortable -= next((size for size, option in each.items() if option.length >= least), max(each))
        if comfortable < 0 and staying:
            yield sorted(staying)
        staying.append(index)
        room -= min(each)
    if staying:
        yield sorted(staying)


def _left_out(option: Compression) -> Compression:
    return Compression(option.tokens, (), "", 0.0, note=LEFT_OUT, reply=option.reply)


def _total_length(sentences: Sequence[ScoredSentence], budget: Budget) -> tuple[str, Length]:
    if budget.max_chars:
        return "chars", Length([], high=budget.max_chars + 1)
    if target := budget.target_tokens(sum(len(sentence.parsed) for sentence in sentences)):
        return "tokens", Length([], target=target)
    total = Length([], low=budget.words or budget.min_words or 0)
    return "words", replace(total, high=budget.words or budget.max_words or total.high)


def best_split(options: Sequence[Options], total: Length) -> list[Compression] | None:
    """One option for each sentence: a multiple-choice knapsack, solved over every total length."""
    shortest = sum(min(each) for each in options)
    # No gap between two possible totals is wider than one sentence's range, so the nearest to a target is within it.
    high = total.high if total.target is None else total.target + max(max(each) for each in options)
    room = min(high, sum(max(each) for each in options)) - shortest
    if room < 0 and total.target is None:
        return None
    best, choices = _best_totals(options, max(room, 0))
    possible = [length for length in (np.flatnonzero(best > -np.inf) + shortest).tolist() if length >= total.low]
    if not possible:
        return None
    length = total.nearest(possible) if total.target else max(possible, key=lambda length: best[length - shortest])
    chosen, spare = [], length - shortest
    for each, choice in zip(reversed(options), reversed(choices), strict=True):
        extra = int(choice[spare])
        chosen.append(each[min(each) + extra])
        spare -= extra
    return chosen[::-1]


def _best_totals(options: Sequence[Options], room: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """The best sum for each total, and each sentence's share of it. Lengths count from the shortest possible."""
    if len(options) * room > MOST_CELLS:
        raise TerselyError("The document is too long for one budget of this size: split it into shorter documents.")
    # Fewer broken rules come first, whatever the scores.
    penalty = 1 + 2 * sum(max(abs(option.score) for option in each.values()) for each in options)
    best, choices = np.zeros(1), []
    for each in options:
        shortest = min(each)
        following = np.full(min(room + 1, len(best) + max(each) - shortest), -np.inf)
        choice = np.zeros(len(following), np.uint16)
        for length, option in each.items():
            extra = length - shortest
            broken = sum(100 if name in LAST_RESORT else 1 for name in option.relaxed)
            sums = best[: max(0, len(following) - extra)] + (option.score - penalty * broken)
            better = np.flatnonzero(sums > following[extra : extra + len(sums)])
            following[extra + better], choice[extra + better] = sums[better], extra
        best = following
        choices.append(choice)
    return best, choices


def _why_impossible(options: Sequence[Options], pinned: list[int], total: Length, unit: str) -> str:
    space, name = (1, "characters") if unit == "chars" else (0, "words")
    if (longest := sum(max(each) for each in options)) < total.low:
        return f"At least {total.low:,} words were asked for, but the document has only {longest:,} that may stay."
    shortest = sum(min(options[index]) for index in pinned) or min(min(each) for each in options)
    if shortest > total.high:
        which = "the sentences with pinned words need" if pinned else "even one sentence needs"
        return f"The document cannot be so short: under the rules, {which} at least {shortest - space:,} {name}."
    return "The rules allow no compression of the document with that number of words. Give a wider range."
