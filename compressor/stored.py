"""The one file format of trained models: a zip of a JSON header and NumPy arrays, with no pickle and no text."""

import hashlib
import json
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from compressor.errors import TerselyError
from compressor.loading import until_changed
from compressor.replacing import replacing

FORMAT = "tersely-model"
# Every earlier version must still open: tests/released holds a model of each kind from each release.
VERSION = 1
HEADER = "header.json"
FINGERPRINTS = "fingerprints"
DATA = Path(__file__).parent / "data"
SHIPPED = {
    "tree": DATA / "tree.tersely",
    "learned": DATA / "learned.tersely",
    "headline": DATA / "learned.tersely",
    "neural": DATA / "neural.tersely",
    "neural-headline": DATA / "neural.tersely",
}
# The large part of the shipped neural model.
SHIPPED_ENCODER = DATA / "encoder.tersely"
SHIPPED_PARSER = DATA / "parser.tersely"
SHIPPED_RISKS = DATA / "risks.tersely"
NOT_SPELLING = re.compile(r"-[lr][rsc]b-|[\W_]")


@dataclass
class StoredModel:
    """`kind` is "tree", "learned" or "neural"; `settings` is plain JSON; `fingerprints` are the training set's."""

    kind: str
    settings: dict[str, Any]
    arrays: dict[str, np.ndarray]
    fingerprints: np.ndarray = field(default_factory=lambda: fingerprints([]))


def fingerprint(text: str) -> int:
    """Hash a sentence's letters and digits, so that case, punctuation and tokenisation make no difference."""
    spelling = NOT_SPELLING.sub("", unicodedata.normalize("NFKC", text).casefold())
    return int.from_bytes(hashlib.blake2b(spelling.encode(), digest_size=8).digest(), "big")


def fingerprints(texts: Iterable[str]) -> np.ndarray:
    return np.unique(np.fromiter(map(fingerprint, texts), dtype=np.uint64))


def save_model(model: StoredModel, path: str | Path) -> None:
    """Write the whole file or nothing. The same model always gives the same bytes."""
    header = {"format": FORMAT, "version": VERSION, "kind": model.kind, "settings": model.settings}
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.writestr(_entry(HEADER), json.dumps(header, indent=1, sort_keys=True))
        for name, array in {**model.arrays, FINGERPRINTS: model.fingerprints}.items():
            with archive.open(_entry(f"{name}.npy"), "w") as member:
                np.lib.format.write_array(member, np.asarray(array), allow_pickle=False)


def load_model(path: str | Path, kind: str | None = None) -> StoredModel:
    """Read a model, and refuse one of another `kind`."""
    with _open(path) as (archive, header):
        if kind and header["kind"] != kind:
            raise TerselyError(f"{path} holds a {header['kind']} model, not a {kind} model.")
        names = [name.removesuffix(".npy") for name in archive.namelist() if name != HEADER]
        arrays = {name: _read_array(archive, name) for name in names}
        marks = arrays.pop(FINGERPRINTS)
        return StoredModel(header["kind"], header["settings"], arrays, marks)


def read_header(path: str | Path) -> dict[str, Any]:
    """A model's `kind` and `settings`, without its weights."""
    with _open(path) as (_, header):
        return header


def was_trained_on(system: str | Path, text: str) -> bool:
    """Whether a system (a name, or the path of a model file) saw this sentence's gold in training."""
    path = SHIPPED.get(str(system), Path(system))
    return path.is_file() and fingerprint(text) in _fingerprints_in(path)


def _read_fingerprints(path: Path) -> frozenset[int]:
    with _open(path) as (archive, _):
        return frozenset(_read_array(archive, FINGERPRINTS).tolist())


_fingerprints_in = until_changed(_read_fingerprints, files=16)


def _entry(name: str) -> zipfile.ZipInfo:
    entry = zipfile.ZipInfo(name)
    entry.compress_type = zipfile.ZIP_DEFLATED
    return entry


def _read_array(archive: zipfile.ZipFile, name: str) -> np.ndarray:
    with archive.open(f"{name}.npy") as member:
        return np.lib.format.read_array(member, allow_pickle=False)


@contextmanager
def _open(path: str | Path) -> Iterator[tuple[zipfile.ZipFile, dict[str, Any]]]:
    if not Path(path).is_file():
        raise TerselyError(f"There is no model file at {path}.")
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read(HEADER))
            if header["format"] != FORMAT:
                raise ValueError(header["format"])
            if header["version"] > VERSION:
                raise TerselyError(
                    f"{path} has model format version {header['version']}, and this Tersely reads up to {VERSION}: "
                    "upgrade Tersely, or train the model again."
                )
            yield archive, header
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise TerselyError(f"{path} is not a Tersely model, or it is damaged.") from error
