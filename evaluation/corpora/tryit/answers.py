"""Answer a checked question. This runs in the engine's process, without Django's settings or database."""

import time
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

from compressor.briefs import Report
from compressor.budgets import Budget
from compressor.catalogue import find_system
from compressor.choosing import ScoredSentence
from compressor.discourse import share_budget
from compressor.discourse.sharing import even_share
from compressor.endpoints import EndpointError
from compressor.engine import Compressor, Outcome, Request
from compressor.errors import TerselyError
from compressor.explaining import Reason
from compressor.languages import is_english
from compressor.languages.matching import foreign_warning
from compressor.limits import check_sentence
from compressor.parsing import ParsedSentence, Parser, split_sentences
from compressor.parsing.splitting import paragraphs_of
from compressor.results import Compression, Refusal, Rewrite
from compressor.settings import Settings
from compressor.tokens import Token
from evaluation.corpora.display import rule_in_words, spaced_words

from .limits import ENDPOINT_SECONDS, MAX_SENTENCES, SOLVER_SECONDS

Json = dict[str, Any]
Sentence = tuple[Token, ...]


class Text(NamedTuple):
    text: str
    pretokenized: bool
    language: str | None


def answer(question: Json) -> Json:
    # The text is taken to be English, unless a system that was trained on another language is named.
    languages = (find_system(system).language for system in question["systems"].values())
    language = next((code for code in languages if code and not is_english(code)), None)
    text = Text(question["text"], question["pretokenized"], language)
    sentences = _read(text)
    budgets = _budgets(question, sentences)
    rows = [_describe(sentence, language or "en") for sentence in sentences]
    for row, paragraph in zip(rows, _paragraph_numbers(text), strict=True):
        row["paragraph"] = paragraph
    signatures: Json = {}
    report = partial(_wait_until, time.monotonic() + ENDPOINT_SECONDS)
    for name, system in question["systems"].items():
        try:
            compressor = _load(system, question["careful"], question["discourse"], language)
            if "parse" in question["include"] and not signatures:
                rows = [row | parse for row, parse in zip(rows, _parses(text, compressor.parser), strict=True)]
            signatures[name] = compressor.signature()
            outputs = _outputs(compressor, text, budgets, question, report)
        except TerselyError as error:
            if question["whole_document"] and not isinstance(error, EndpointError):
                raise
            outputs = [{"error": str(error)} for _ in rows]
        for row, output in zip(rows, outputs, strict=True):
            row["systems"][name] = output
            if "error" not in output:
                output["seen_in_training"] = compressor.was_trained_on(" ".join(row["tokens"]))
    warning = "" if language else foreign_warning(sentences, "For another language, train a system on its gold.")
    warnings = [warning] if warning else []
    return {"sentences": rows, "signatures": signatures, "warnings": warnings, "rules": _relaxed_in_words(rows)}


def _relaxed_in_words(rows: list[Json]) -> dict[str, str]:
    outputs = [
        each for row in rows for output in row["systems"].values() for each in (output, *output.get("lengths", ()))
    ]
    return {name: rule_in_words(name) for output in outputs for name in output.get("relaxed", ())}


def _load(system: str, careful: bool | None, discourse: bool, language: str | None) -> Compressor:
    return Compressor(
        system, careful=careful, discourse=discourse, language=language, time_limit=SOLVER_SECONDS, cache=False
    )


def _outputs(compressor: Compressor, text: Text, budgets: list[Budget], question: Json, report: Report) -> list[Json]:
    sentences, whole, system = _read(text), question["whole_document"], compressor.system
    if not system.load_scorer:
        asked = list(map(Request, sentences, budgets))
        return list(map(_written, *compressor.compress_documents([asked], budgets[0], whole=whole, report=report)))
    if system.load_rewriter:
        lengths = [even_share(sentences, budgets[0])] * len(budgets) if whole else budgets
        [scored] = compressor.score_documents([list(map(Request, sentences, lengths))], report=report)
    else:
        scored = _score(text, compressor.settings)
    shared = _share(scored, budgets[0]) if whole else {}
    return [_output(each, budgets[at], shared.get(at), question["include"]) for at, each in enumerate(scored)]


def _wait_until(deadline: float, done: int, total: int) -> None:
    if done < total and time.monotonic() > deadline:
        raise EndpointError(f"The endpoint gave no answer in {ENDPOINT_SECONDS:g} seconds. Try less text, or a run.")


# Moving a pin asks about the same text again, so its tokens and scores are kept.
@lru_cache(maxsize=16)
def _read(text: Text) -> list[Sentence]:
    language = text.language or "en"
    sentences = list(map(tuple, split_sentences(text.text, pretokenized=text.pretokenized, language=language)))
    if not sentences:
        raise TerselyError("The text is empty.")
    if len(sentences) > MAX_SENTENCES:
        raise TerselyError(f"The text has {len(sentences):,} sentences; the limit is {MAX_SENTENCES}.")
    return sentences


def _paragraph_numbers(text: Text) -> list[int]:
    split = partial(split_sentences, pretokenized=text.pretokenized, language=text.language or "en")
    return [number for number, paragraph in enumerate(paragraphs_of(text.text)) for _ in split(paragraph)]


@lru_cache(maxsize=32)
def _score(text: Text, settings: Settings) -> list[ScoredSentence | Refusal]:
    return Compressor(**vars(settings)).score_documents([_read(text)])[0]


@lru_cache(maxsize=16)
def _parses(text: Text, parser: Parser) -> list[Json]:
    """A sentence that is past the limits has none."""
    sentences = _read(text)
    parses = parser.parse(tokens for tokens in sentences if _is_within_limits(tokens))
    return [_parse(next(parses)) if _is_within_limits(tokens) else {} for tokens in sentences]


def _parse(sentence: ParsedSentence) -> Json:
    return {"parse": {"heads": sentence.heads, "relations": sentence.deps, "pos": sentence.pos}}


def _is_within_limits(tokens: Sentence) -> bool:
    try:
        check_sentence(tokens)
    except TerselyError:
        return False
    return True


def _budgets(question: Json, sentences: list[Sentence]) -> list[Budget]:
    """A pin is a word, which holds in every sentence, or a [sentence, token] pair."""
    for pin in question["keep"] + question["drop"]:
        if isinstance(pin, list) and (pin[0] >= len(sentences) or pin[1] >= len(sentences[pin[0]])):
            raise TerselyError(f"There is no token {pin[1]} in sentence {pin[0]} to pin. Both count from 0.")

    def pins(name: str, index: int) -> list[int | str]:
        return [
            pin if isinstance(pin, str) else pin[1] for pin in question[name] if isinstance(pin, str) or pin[0] == index
        ]

    length = Budget(**question["length"])
    return [replace(length, keep=pins("keep", index), drop=pins("drop", index)) for index in range(len(sentences))]


def _share(scored: list[ScoredSentence | Refusal], budget: Budget) -> dict[int, Compression]:
    accepted = {index: each for index, each in enumerate(scored) if isinstance(each, ScoredSentence)}
    return dict(zip(accepted, share_budget(list(accepted.values()), budget), strict=True))


def _describe(tokens: Sentence, language: str) -> Json:
    return {"tokens": [token.text for token in tokens], "printed": spaced_words(tokens, language), "systems": {}}


def _output(scored: ScoredSentence | Refusal, budget: Budget, shared: Compression | None, include: list[str]) -> Json:
    if isinstance(scored, Refusal):
        return {"error": scored.reason}
    try:
        compression = shared or scored.compress(budget)
        output = _as_json(compression) | {"met_length": None if shared else budget.is_met_by(compression)}
        output |= {"reply": compression.reply.text} if compression.reply else {}
        if "lengths" in include:
            output["lengths"] = [_as_json(each) for each in scored.every_length(budget).values()]
    except TerselyError as error:
        return {"error": str(error)}
    if "why" in include:
        pinned = budget.pins(scored.parsed.tokens)[0]
        output["why"] = [
            _why(index, reason, index in pinned) for index, reason in scored.explain(compression.kept).items()
        ]
    return output


def _written(outcome: Outcome) -> Json:
    if isinstance(outcome, Refusal):
        return {"error": outcome.reason}
    return _as_json(outcome) | {name: getattr(outcome, name) for name in ("length", "met_length", "added_words")}


def _as_json(compression: Compression | Rewrite) -> Json:
    fields = {name: value for name, value in compression.as_json().items() if name != "tokens"}
    return fields | {"rate": round(compression.rate, 6), "words": compression.words}


def _why(index: int, reason: Reason, is_pinned: bool) -> Json:
    """A pinned word also says what else would have kept it."""
    fields = {"token": index, **reason._asdict(), "gain": round(reason.gain, 6)}
    if is_pinned:
        other = f" {reason.text}" if reason.kind == "rule" or reason.gain >= 0 else ""
        fields |= {"kind": "pin", "text": f"It is pinned.{other}"}
    return fields
