"""Document mode (Clarke and Lapata 2007, 2010): rules that look at a sentence's neighbours, and one shared budget."""

from compressor.discourse.rules import discourse_constraints
from compressor.discourse.sharing import share_budget

__all__ = ["discourse_constraints", "share_budget"]
