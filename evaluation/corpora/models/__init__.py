from .gold import Gold, GoldSource
from .runs import Output, Run
from .text import Corpus, Document, Sentence

__all__ = ["Corpus", "Document", "Gold", "GoldSource", "Output", "Run", "Sentence"]
