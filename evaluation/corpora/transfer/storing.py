"""Filling a hidden corpus, in short transactions."""

import gc
from collections.abc import Iterable
from typing import Any

from django.db import transaction

from compressor.errors import TerselyError
from compressor.formats import Record
from compressor.limits import MAX_DOCUMENT_SENTENCES
from evaluation.corpora.deletion import purge
from evaluation.corpora.models import Corpus, Document, Gold, GoldSource, ImportNote, Run, Sentence

from .preparing import Answer, Prepared

POSITION_GAP = 2**20
ADJUDICATED = "adjudicated"
# Few enough rows that an annotator's save never waits long behind them.
BATCH_ROWS = 250
MAX_GOLD_SOURCES = 1000


class CorpusWriter:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus
        self.sentence_count = 0
        self._document: Document | None = None
        self._document_source = ("", "")
        self._document_size = 0
        self._sources: dict[str, GoldSource] = {}
        self._unnamed: set[str] = set()
        self._waiting: dict[Any, list[Any]] = {model: [] for model in (Document, Sentence, Gold, ImportNote)}

    def add(self, row: Prepared) -> None:
        for note in row.notes:
            note.corpus_id = self.corpus.pk
        self._waiting[ImportNote] += row.notes
        if row.tokens:
            sentence = self._add_sentence(row)
            self._waiting[Gold] += self._golds(sentence, row.answers)
        if sum(map(len, self._waiting.values())) >= BATCH_ROWS:
            self._flush()

    def finish(self) -> None:
        self._flush()
        if list(self._sources) == list(self._unnamed) == ["annotator 1"]:
            with transaction.atomic():
                self.corpus.gold_sources.update(name="gold")

    def _add_sentence(self, row: Prepared) -> Sentence:
        self.sentence_count += 1
        sentence = Sentence(
            corpus_id=self.corpus.pk,
            document=self._document_of(row.record),
            key=row.record.id,
            position=self.sentence_count * POSITION_GAP,
            text=row.record.text,
            token_data=row.tokens,
            length=len(row.tokens),
            metadata=row.record.metadata,
        )
        self._waiting[Sentence].append(sentence)
        return sentence

    def _document_of(self, record: Record) -> Document:
        source = (record.document, record.split)
        goes_on = record.document and source == self._document_source and self._document_size < MAX_DOCUMENT_SENTENCES
        if self._document is None or not goes_on:
            self._document = Document(
                corpus_id=self.corpus.pk,
                name=record.document or record.id,
                position=self._document.position + 1 if self._document else 0,
                split=record.split,
            )
            self._waiting[Document].append(self._document)
            self._document_source, self._document_size = source, 0
        self._document_size += 1
        return self._document

    def _golds(self, sentence: Sentence, answers: list[Answer]) -> Iterable[Gold]:
        names = set()
        for answer in answers:
            gold = answer.gold
            name = gold.annotator[:180] or f"annotator {answer.place}"
            while name in names:
                name += "+"
            names.add(name)
            if not gold.annotator:
                self._unnamed.add(name)
            yield Gold(
                source_id=self._source(name).pk,
                sentence=sentence,
                status=gold.status,
                kept=gold.kept,
                text=gold.text,
                length=answer.length,
                flagged=gold.flagged,
                comment=gold.comment,
                guidelines_version=gold.guidelines,
                suggested_by=gold.suggestion[:100],
                calibration=gold.calibration,
            )

    def _source(self, name: str) -> GoldSource:
        if name not in self._sources:
            if len(self._sources) >= MAX_GOLD_SOURCES:
                raise TerselyError(f"The file names more than the limit of {MAX_GOLD_SOURCES:,} annotators.")
            kind = GoldSource.Kind.ADJUDICATED if name == ADJUDICATED else GoldSource.Kind.IMPORTED
            with transaction.atomic():
                self._sources[name] = self.corpus.gold_sources.create(name=name[:200], kind=kind)
        return self._sources[name]

    def _flush(self) -> None:
        insert(self._waiting)
        for rows in self._waiting.values():
            rows.clear()


def insert(rows: dict[Any, list[Any]]) -> None:
    """Store a batch of each model's rows, in one short transaction."""
    # With spaCy loaded, a full garbage collection takes ten times as long as the batch: let it wait for the commit.
    gc.disable()
    try:
        with transaction.atomic():
            for model, batch in rows.items():
                model.objects.bulk_create(batch)
    finally:
        gc.enable()


def start_afresh(hidden: Corpus | Run) -> None:
    """Throw away whatever a worker wrote into it before it was killed."""
    purge(hidden)
    with transaction.atomic():
        hidden.save(force_insert=True)
