"""Runs a fine-tuned encoder with ONNX Runtime."""

import zlib
from collections.abc import Sequence

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from compressor.errors import TerselyError
from compressor.neural.pieces import word_pieces
from compressor.stored import SHIPPED_ENCODER, load_model


class Encoder:
    """An ONNX graph and its tokenizer.

    A `top` is more nodes, which read the shipped encoder's inner layers and give the vectors in its place. A model
    that has one stores it alone, so the shipped network can be trained anew while the large file stays as it is.
    """

    def __init__(self, graph: bytes, tokenizer: str, top: bytes = b"") -> None:
        self.graph, self.top = graph, top
        self.tokenizer = Tokenizer.from_str(tokenizer)
        options = onnxruntime.SessionOptions()
        # Batches already run a process on each core.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        # Protocol Buffers reads two messages in a row as one, with their lists joined.
        self.session = onnxruntime.InferenceSession(graph + top, options, providers=["CPUExecutionProvider"])
        self.output = self.session.get_outputs()[-1].name

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Encoder":
        if "top" not in arrays:
            return cls(arrays["encoder"].tobytes(), arrays["tokenizer"].tobytes().decode())
        shipped = load_model(SHIPPED_ENCODER).arrays
        graph = shipped["encoder"].tobytes()
        if _checksum(graph) != arrays["encoder_checksum"].tobytes():
            raise TerselyError(f"This neural model was trained on another encoder than the one in {SHIPPED_ENCODER}.")
        return cls(graph, shipped["tokenizer"].tobytes().decode(), arrays["top"].tobytes())

    def arrays(self) -> dict[str, np.ndarray]:
        if self.top:
            parts = {"top": self.top, "encoder_checksum": _checksum(self.graph)}
        else:
            parts = {"encoder": self.graph, "tokenizer": self.tokenizer.to_str().encode()}
        return {name: np.frombuffer(content, np.uint8) for name, content in parts.items()}

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """A vector for the boundary and for each word.

        Sentences go through one at a time: int8 scales are shared by a batch, so its others would sway the result.
        """
        pieces, firsts = word_pieces(self.tokenizer, words)
        inputs = {"pieces": np.array(pieces, np.int64), "firsts": np.array(firsts, np.int64)}
        return self.session.run([self.output], inputs)[0]


def _checksum(graph: bytes) -> bytes:
    return zlib.crc32(graph).to_bytes(4, "big")
