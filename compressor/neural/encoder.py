"""Runs a fine-tuned encoder with ONNX Runtime."""

from collections.abc import Sequence

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from compressor.neural.pieces import word_pieces


class Encoder:
    def __init__(self, graph: bytes, tokenizer: str) -> None:
        self.graph = graph
        self.tokenizer = Tokenizer.from_str(tokenizer)
        options = onnxruntime.SessionOptions()
        # Batches already run a process on each core.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 3
        self.session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    @classmethod
    def from_arrays(cls, arrays: dict[str, np.ndarray]) -> "Encoder":
        return cls(arrays["encoder"].tobytes(), arrays["tokenizer"].tobytes().decode())

    def arrays(self) -> dict[str, np.ndarray]:
        parts = {"encoder": self.graph, "tokenizer": self.tokenizer.to_str().encode()}
        return {name: np.frombuffer(content, np.uint8) for name, content in parts.items()}

    def vectors(self, words: Sequence[str]) -> np.ndarray:
        """A vector for the boundary and for each word.

        Sentences go through one at a time: int8 scales are shared by a batch, so its others would sway the result.
        """
        pieces, firsts = word_pieces(self.tokenizer, words)
        return self.session.run(None, {"pieces": np.array(pieces, np.int64), "firsts": np.array(firsts, np.int64)})[0]
