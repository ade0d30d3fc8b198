from .design import Condition, Item, Stimulus, Study
from .ratings import Rater, Rating

__all__ = ["Condition", "Item", "Rater", "Rating", "Stimulus", "Study"]
