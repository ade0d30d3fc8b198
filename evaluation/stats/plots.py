"""The four plots of a study of any task."""

from functools import partial

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from evaluation.stats.figures import Look, Mark, Plot, legend, scatter
from evaluation.stats.methods import METHODS
from evaluation.stats.methods.base import Bars
from evaluation.stats.presentation import Presentation, present
from evaluation.stats.ratings import Ratings
from evaluation.stats.shapes import Description, method_name
from evaluation.stats.tables import MAX_SHOWN_POINTS
from evaluation.stats.wording import SIMULATED, one_line, scoped

MAX_LABELLED_SENTENCES = 60


def study_plots(description: Description, selected: Ratings) -> dict[str, Plot]:
    """Each plot that these ratings allow, by the name of its file."""
    shown, systems = present(description), description["systems"]
    height, plots = 1.3 + 0.42 * len(systems), {}
    if bars := METHODS[method_name(description)].bars(description):
        plots["scores"] = Plot(bars.title, bars.text, partial(_draw_bars, bars), height + 0.3)
    means = "; ".join(f"{name} {shown.number.format(systems[name]['mean'])}" for name in shown.ranked)
    text = f"{shown.measure}, with 95% intervals: {means}."
    plots["means"] = Plot("Means and 95% intervals", text, partial(_draw_means, description, shown), height)
    marks = [
        Mark(name, rate, systems[name]["mean"], systems[name]["interval"])
        for name in shown.ranked
        if (rate := systems[name]["rate"]) is not None
    ]
    if marks:
        title = f"{shown.measure.removeprefix('Mean ').capitalize()} against rate"
        plots["rate"] = scatter(title, marks, "Compression rate (tokens kept)", shown.measure, "%" in shown.number)
    if sentences := description["counts"]["sentences"]:
        text = f"{shown.measure} for each of {sentences} sentences under each system, highest sentence first."
        height = 1.8 + 0.16 * min(sentences, MAX_LABELLED_SENTENCES)
        plots["sentences"] = Plot("Sentences by systems", text, partial(_draw_sentences, shown, selected), height)
    notice = SIMULATED if description["simulated"] else ""
    return {
        name: plot._replace(title=scoped(plot.title, description), signature=description["signature"], notice=notice)
        for name, plot in plots.items()
    }


def sentence_means(selected: Ratings, systems: list[str]) -> tuple[list[str], np.ma.MaskedArray]:
    """The sentences, highest mean first, and their mean under each of these systems, masked where there is no score."""
    sums, counts = selected.by_system("sentence")
    order = np.argsort(-sums.sum(axis=1) / counts.sum(axis=1), kind="stable")
    columns = [selected["system"].names.index(name) for name in systems]
    means = np.ma.masked_array(sums / np.maximum(counts, 1), counts == 0)
    return [selected["sentence"].names[row] for row in order], means[order][:, columns]


def _system_rows(figure: Figure, look: Look, names: list[str]) -> Axes:
    axes = figure.add_subplot()
    axes.set_yticks(range(len(names)), [look.label(name) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x")
    return axes


def _draw_bars(bars: Bars, figure: Figure, look: Look) -> None:
    names, parts = list(bars.values), len(bars.labels)
    axes = _system_rows(figure, look, names)
    values = np.array(list(bars.values.values()), dtype=float)
    if bars.diverging:
        values *= 100 / values.sum(axis=1, keepdims=True)
    edges, colours = np.pad(values.cumsum(axis=1), ((0, 0), (1, 0))), list(look.colours)
    if bars.diverging:
        edges -= edges[:, [parts // 2, (parts + 1) // 2]].mean(axis=1, keepdims=True)
        colours = list(colormaps["RdBu"](np.linspace(0.12, 0.88, parts)))
        if parts % 2:
            colours[parts // 2] = "#cccccc"
        axes.use_sticky_edges = False
        axes.axvline(0, color=axes.spines["bottom"].get_edgecolor(), linewidth=0.8)
        axes.xaxis.set_major_formatter(lambda share, _: f"{abs(share):.0f}%")
    handles = [
        axes.barh(range(len(names)), values[:, part], 0.68, edges[:, part], color=colours[part])
        for part in range(parts)
    ]
    axes.locator_params(axis="x", nbins=5 if look.narrow else 8, steps=[1, 2, 5, 10])
    axes.set_xlabel(bars.axis)
    labels = [look.label(label) for label in bars.labels]
    fitting = (36 if look.narrow else 78) // (5 + max(len(line) for label in labels for line in label.split("\n")))
    rows = -(-parts // max(fitting, 1))
    legend(figure, handles, labels, ncols=-(-parts // rows), handlelength=1, handletextpad=0.4, columnspacing=1)


def _draw_means(description: Description, shown: Presentation, figure: Figure, look: Look) -> None:
    axes = _system_rows(figure, look, shown.ranked)
    for row, name in enumerate(shown.ranked):
        mean, interval = description["systems"][name]["mean"], description["systems"][name]["interval"]
        if interval:
            axes.plot(interval, [row, row], color=look.colours[0], linewidth=2)
        axes.plot(mean, row, "o", color=look.colours[0], clip_on=False)
        axes.annotate(shown.number.format(mean), (mean, row), (0, 6), textcoords="offset points", ha="center")
    axes.set_ylim(len(shown.ranked) - 0.5, -0.7)
    # A count of errors has no top to show.
    if 1 < len(description["scale"]) <= MAX_SHOWN_POINTS and shown.limits[1] > shown.limits[0]:
        axes.set_xticks(description["scale"])
    if "%" in shown.number:
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.set_xlabel(shown.measure)


def _draw_sentences(shown: Presentation, selected: Ratings, figure: Figure, look: Look) -> None:
    names, (worst, best) = shown.ranked, shown.limits
    sentences, means = sentence_means(selected, names)
    axes = figure.add_subplot()
    colours, (low, high) = "RdBu" if best > worst else "Reds", sorted(shown.limits)
    mesh = axes.pcolormesh(means, cmap=colours, vmin=low, vmax=high, rasterized=means.size > 5000)
    # White is on the scale, so a cell with no score is hatched.
    axes.fill_between([0, len(names)], 0, len(sentences), facecolor="none", edgecolor="grey", hatch="///", zorder=0)
    rotation = 90 if len(names) > (3 if look.narrow else 5) or max(map(len, names)) > 12 else 0
    axes.set_xticks(np.arange(len(names)) + 0.5, [look.label(name) for name in names], rotation=rotation)
    labelled = sentences if len(sentences) <= MAX_LABELLED_SENTENCES else []
    axes.set_yticks(np.arange(len(labelled)) + 0.5, [one_line(name)[-24:] for name in labelled], fontsize="x-small")
    axes.set(ylim=(len(sentences), 0), ylabel="Sentence")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    figure.colorbar(mesh, label=shown.measure, shrink=0.5, format=PercentFormatter(1) if "%" in shown.number else None)
