"""A stored result as rows for the page, the plot and the download."""

import math
from typing import TYPE_CHECKING, Any, NamedTuple

from compressor.metrics.inference import format_p
from compressor.metrics.registry import USUAL

if TYPE_CHECKING:
    from evaluation.stats.figures import Plot

Json = dict[str, Any]
RATES = ("rate", "rate_gap")
STYLES = {"rate": "{:.1%}", "rate_gap": "{:+z.1%}", "meaning_faults": "{:z.1%}", "novel_words": "{:z.1%}"}
FIRST_COLUMNS = ("token_f1", "relation_f1", "rouge_1", "rouge_2", "rouge_l", *RATES)


class Cell(NamedTuple):
    text: str
    interval: str = ""


def upgraded(result: Json) -> Json:
    """A result of version 1 lacks some keys, and holds bag-of-tokens F1 under the name of token F1."""
    if result["version"] > 1:
        return result

    def renamed(name: str) -> str:
        return "bag_of_tokens_f1" if name == "token_f1" and result["bag_of_tokens"] else name

    def with_names(values: Json) -> Json:
        return {renamed(name): with_names(each) if name == "intervals" else each for name, each in values.items()}

    names = [renamed(name) for name, *_ in result["measures"]]
    return result | {
        "measures": [[renamed(name), *rest] for name, *rest in result["measures"]],
        "systems": {name: with_names(system) for name, system in result["systems"].items()},
        "comparisons": [pair | {"measure": renamed(pair["measure"])} for pair in result["comparisons"]],
        "better": {name: "" if name in RATES else "higher" for name in names},
        "shown": names,
    }


def quality_measures(result: Json) -> dict[str, str]:
    """Those that the systems can be ranked by."""
    return {name: label for name, label, _ in result["measures"] if result["better"][name] and name in result["shown"]}


def columns(result: Json, measure: str) -> dict[str, str]:
    """The measure that ranks, then the rate, which no score should be read without, then those that were asked for."""
    labels = {name: label for name, label, _ in result["measures"]}
    asked = [name for name in labels if name not in USUAL]
    leading = (measure, *RATES, "token_f1", "bag_of_tokens_f1", *asked, "meaning_faults")
    return {name: labels[name] for name in (*leading, *labels) if name in result["shown"]}


def ranked(result: Json, measure: str) -> list[str]:
    """The best first, and last those that the measure says nothing of."""
    sign = 1 if result["better"][measure] == "lower" else -1

    def place(name: str) -> tuple[float, str]:
        value = result["systems"][name][measure]
        return math.inf if value is None else sign * value, name

    return sorted(result["systems"], key=place)


def _cell(style: str, value: float | None, low: float | None, high: float | None) -> Cell:
    if value is None:
        return Cell("–")
    interval = "" if low == high else f"{style.format(low)} to {style.format(high)}"
    return Cell(style.format(value).replace("-", "−"), interval.replace("-", "−"))


def standings(result: Json, measure: str) -> list[Json]:
    rows = []
    for name in ranked(result, measure):
        system = result["systems"][name]
        cells = [
            _cell(STYLES.get(key, "{:.3f}"), system[key], *system["intervals"][key]) for key in columns(result, measure)
        ]
        answered = result["sentences"] - system["missing"]
        rows.append(
            {
                "name": name,
                "is_baseline": name in dict(result["baselines"]),
                "cells": cells,
                "missing": system["missing"],
                "trained_on": result["trained_on"].get(name),
                "deletions": 1 - system["rewrites"] / answered if answered else None,
            }
        )
    return rows


def paired_tests(result: Json, measure: str) -> list[Json]:
    """Each pair with the better system first, in the order of the standings."""
    order, systems, rows = ranked(result, measure), result["systems"], []
    style = "{:+z.1%}" if measure in STYLES else "{:+z.3f}"
    for pair in result["comparisons"]:
        if pair["measure"] == measure and pair["p"] is not None:
            better, worse = sorted((pair["first"], pair["second"]), key=order.index)
            sign, difference = 1 if better == pair["first"] else -1, pair["difference"]
            interval = sorted(sign * difference[end] for end in ("low", "high"))
            rows.append(
                {
                    "better": better,
                    "worse": worse,
                    "difference": _cell(style, sign * difference["mean"], *interval),
                    "rates": _cell("{:+z.1%}", systems[better]["rate"] - systems[worse]["rate"], None, None).text,
                    "p_values": [format_p(pair[name]) for name in ("p", "p_t", "p_holm")],
                }
            )
    return sorted(rows, key=lambda row: (order.index(row["better"]), order.index(row["worse"])))


def export_rows(result: Json) -> list[Json]:
    """Programs may count on the first columns, so newer ones follow the signature."""
    names, rows = [name for name, *_ in result["measures"]], []
    for name in ranked(result, names[0]):
        system = result["systems"][name]
        row = {"system": name, "sentences": result["sentences"]}
        row |= _figures(system, [each for each in FIRST_COLUMNS if each in names or each == "token_f1"])
        row |= {"missing": system["missing"], "rewrites": system["rewrites"]}
        row |= {"trained_on": result["trained_on"].get(name, 0), "gold_rate": result["gold_rate"]}
        rows.append(row | {"signature": result["signature"]} | _figures(system, names))
    return rows


def _figures(system: Json, names: list[str]) -> Json:
    row: Json = {}
    for name in names:
        low, high = system["intervals"].get(name, (None, None))
        row |= {name: system.get(name), f"{name}_low": low, f"{name}_high": high}
    return row


def rate_plot(result: Json, measure: str, *, is_stale: bool = False) -> "Plot":
    from evaluation.stats.figures import Mark, scatter

    label, marks = quality_measures(result)[measure], []
    for name in ranked(result, measure):
        system = result["systems"][name]
        interval = system["intervals"][measure]
        if system[measure] is not None:
            marks.append(Mark(name, system["rate"], system[measure], None if None in interval else interval))
    x_label = f"Rate (the gold's is {result['gold_rate']:.1%})"
    plot = scatter(f"{label} against rate", marks, x_label, label, y_percent=measure in STYLES)
    return plot._replace(signature=result["signature"], notice="Out of date: the data have changed" * is_stale)
