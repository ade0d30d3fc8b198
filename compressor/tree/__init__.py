"""The decision-tree baseline of Knight and Marcu (2002). Only `training` imports scikit-learn."""

from compressor.tree.model import DecisionTree, load_tree

__all__ = ["DecisionTree", "load_tree"]
