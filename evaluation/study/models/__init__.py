from .design import Condition, Item, Stimulus, Study
from .fits import Fit
from .ratings import Rater, Rating

__all__ = ["Condition", "Fit", "Item", "Rater", "Rating", "Stimulus", "Study"]
