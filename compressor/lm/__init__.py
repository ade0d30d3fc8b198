"""The trigram language model and the topic-word counts: loading and scoring here, training in `training`."""

from compressor.lm.model import LanguageModel, load_model
from compressor.lm.topics import TOPIC_POS, TopicCounts, load_topics
from compressor.lm.words import END, START, UNKNOWN, normalise

__all__ = [
    "END",
    "START",
    "TOPIC_POS",
    "UNKNOWN",
    "LanguageModel",
    "TopicCounts",
    "load_model",
    "load_topics",
    "normalise",
]
