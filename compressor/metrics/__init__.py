"""Automatic measures of compressions against gold, with intervals and tests over documents."""

from compressor.metrics.inference import Correlation, Estimate, clustered_mean, correlate, paired_test
from compressor.metrics.measures import MEASURES, QUALITY_MEASURES, Item, Rewrite
from compressor.metrics.overlap import bag_of_tokens_f1, token_f1
from compressor.metrics.report import BASELINES, COPY, FIRST_WORDS, METHOD, Comparison, Report, evaluate

__all__ = [
    "BASELINES",
    "COPY",
    "FIRST_WORDS",
    "MEASURES",
    "METHOD",
    "QUALITY_MEASURES",
    "Comparison",
    "Correlation",
    "Estimate",
    "Item",
    "Report",
    "Rewrite",
    "bag_of_tokens_f1",
    "clustered_mean",
    "correlate",
    "evaluate",
    "paired_test",
    "token_f1",
]
