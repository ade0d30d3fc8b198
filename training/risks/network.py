"""The network of `compressor.parsing.risks`, in PyTorch, and its training."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

WIDTH, HIDDEN, DROPOUT = 128, 192, 0.3
EPOCHS, BATCH, LEARNING_RATE, DECAY = 5, 128, 1e-3, 0.2
# What each verdict stands for: sound, a little odd, probably faulty, and clearly faulty.
CHANCES = (0.0, 0.25, 0.8, 1.0)


class Lesson(NamedTuple):
    states: np.ndarray  # A row for each of the phrase's places.
    verdict: int


class Network(nn.Module):
    """`sample` shows the range of the states."""

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        _, count, size = sample.shape
        self.mean, self.spread = sample.mean((0, 1)), 2 * sample.std((0, 1)) + 1e-3
        self.reading, self.hidden = nn.Linear(size, WIDTH), nn.Linear((count + 1) * WIDTH, HIDDEN)
        self.odds, self.dropout = nn.Linear(HIDDEN, 1), nn.Dropout(DROPOUT)
        nn.init.constant_(self.odds.bias, -2)

    def forward(self, states: Tensor) -> Tensor:
        seen = self.dropout(self.reading((states - self.mean) / self.spread))
        hidden = self.hidden(torch.cat([seen.flatten(1), seen[:, 0] * seen[:, 1]], 1))
        return self.odds(self.dropout(hidden.relu()))[:, 0]

    @torch.no_grad()
    def weights(self) -> dict[str, np.ndarray]:
        """With the scaling of the states folded into the first layer."""
        found = {}
        for name in ("reading", "hidden", "odds"):
            found |= {name: getattr(self, name).weight.T, f"{name}_bias": getattr(self, name).bias}
        found["reading"] = found["reading"] / self.spread[:, None]
        found["reading_bias"] = found["reading_bias"] - self.mean @ found["reading"]
        return {name: values.numpy().copy() for name, values in found.items()}


def fit(lessons: Sequence[Lesson]) -> Network:
    torch.manual_seed(0)
    states = torch.from_numpy(np.stack([each.states for each in lessons]))
    chances = torch.tensor([CHANCES[each.verdict] for each in lessons])
    network = Network(states[torch.randperm(len(states))[:5000]].float())
    batches = [batch for _ in range(EPOCHS) for batch in torch.randperm(len(lessons)).split(BATCH)]
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=DECAY, fused=True)
    pace = torch.optim.lr_scheduler.LambdaLR(optimiser, lambda step: min((step + 1) / 30, 1 - step / len(batches)))
    for batch in batches:
        optimiser.zero_grad()
        nn.functional.binary_cross_entropy_with_logits(network(states[batch].float()), chances[batch]).backward()
        optimiser.step()
        pace.step()
    return network.eval()
