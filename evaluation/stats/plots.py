"""The four plots of a rating study."""

from functools import partial

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from evaluation.stats.analysis import Description
from evaluation.stats.figures import Look, Mark, Plot, scatter
from evaluation.stats.ratings import Ratings
from evaluation.stats.report import one_line
from evaluation.stats.tables import MAX_SHOWN_POINTS, ranked
from evaluation.stats.wording import SIMULATED, scoped

MAX_LABELLED_SENTENCES = 60


def study_plots(description: Description, selected: Ratings) -> dict[str, Plot]:
    """Each plot that these ratings allow, by the name of its file."""
    names, systems = ranked(description), description["systems"]
    height, plots = 1.3 + 0.42 * len(names), {}
    if 1 < len(description["scale"]) <= MAX_SHOWN_POINTS:
        middle = (description["scale"][0] + description["scale"][-1]) / 2
        high = np.array(description["scale"]) > middle
        shares = "; ".join(f"{name} {high @ systems[name]['distribution'] / systems[name]['n']:.0%}" for name in names)
        text = f"Diverging bars of each system's scores. Share of scores above {middle:g}: {shares}."
        plots["scores"] = Plot("Scores given", text, partial(_draw_scores, description), height + 0.3)
    means = "; ".join(f"{name} {systems[name]['mean']:.2f}" for name in names)
    text = f"Mean scores with 95% intervals: {means}."
    plots["means"] = Plot("Means and 95% intervals", text, partial(_draw_means, description), height)
    marks = [
        Mark(name, rate, systems[name]["mean"], systems[name]["interval"])
        for name in names
        if (rate := systems[name]["rate"]) is not None
    ]
    if marks:
        plots["rate"] = scatter("Score against rate", marks, "Compression rate (tokens kept)", "Mean score")
    sentences = len(selected["sentence"])
    text = f"The mean score of each of {sentences} sentences under each system, best-rated sentence first."
    height = 1.8 + 0.16 * min(sentences, MAX_LABELLED_SENTENCES)
    plots["sentences"] = Plot("Sentences by systems", text, partial(_draw_sentences, description, selected), height)
    notice = SIMULATED if description["simulated"] else ""
    return {
        name: plot._replace(title=scoped(plot.title, description), signature=description["signature"], notice=notice)
        for name, plot in plots.items()
    }


def sentence_means(selected: Ratings, systems: list[str]) -> tuple[list[str], np.ma.MaskedArray]:
    """The sentences, best-rated first, and their mean under each of these systems, masked where there is no score."""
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


def _draw_scores(description: Description, figure: Figure, look: Look) -> None:
    names, points = ranked(description), len(description["scale"])
    axes = _system_rows(figure, look, names)
    counts = np.array([description["systems"][name]["distribution"] for name in names])
    shares = 100 * counts / counts.sum(axis=1, keepdims=True)
    edges = np.pad(shares.cumsum(axis=1), ((0, 0), (1, 0)))
    edges -= edges[:, [points // 2, (points + 1) // 2]].mean(axis=1, keepdims=True)
    colours = colormaps["RdBu"](np.linspace(0.12, 0.88, points))
    if points % 2:
        colours[points // 2] = (0.8, 0.8, 0.8, 1)
    for point, score in enumerate(description["scale"]):
        axes.barh(range(len(names)), shares[:, point], 0.68, edges[:, point], color=colours[point], label=f"{score:g}")
    axes.use_sticky_edges = False
    axes.axvline(0, color=axes.spines["bottom"].get_edgecolor(), linewidth=0.8)
    axes.xaxis.set_major_formatter(lambda share, _: f"{abs(share):.0f}%")
    axes.locator_params(axis="x", nbins=5 if look.narrow else 8, steps=[1, 2, 5, 10])
    axes.set_xlabel("← lower scores  ·  higher scores →")
    columns = min(points, 6) if look.narrow else points
    figure.legend(loc="outside lower center", ncols=columns, handlelength=1, handletextpad=0.4, columnspacing=1)


def _draw_means(description: Description, figure: Figure, look: Look) -> None:
    names = ranked(description)
    axes = _system_rows(figure, look, names)
    for row, name in enumerate(names):
        system = description["systems"][name]
        if system["interval"]:
            axes.plot(system["interval"], [row, row], color=look.colours[0], linewidth=2)
        axes.plot(system["mean"], row, "o", color=look.colours[0], clip_on=False)
        axes.annotate(f"{system['mean']:.2f}", (system["mean"], row), (0, 6), textcoords="offset points", ha="center")
    axes.set_ylim(len(names) - 0.5, -0.7)
    if 1 < len(description["scale"]) <= MAX_SHOWN_POINTS:
        axes.set_xticks(description["scale"])
    axes.set_xlabel("Mean score")


def _draw_sentences(description: Description, selected: Ratings, figure: Figure, look: Look) -> None:
    names, scale = ranked(description), description["scale"]
    sentences, means = sentence_means(selected, names)
    axes = figure.add_subplot()
    low, high = (scale[0], scale[-1]) if scale else (None, None)
    mesh = axes.pcolormesh(means, cmap="RdBu", vmin=low, vmax=high, rasterized=means.size > 5000)
    # White is the middle of the scale, so a cell with no score is hatched.
    axes.fill_between([0, len(names)], 0, len(sentences), facecolor="none", edgecolor="grey", hatch="///", zorder=0)
    rotation = 90 if len(names) > (3 if look.narrow else 5) or max(map(len, names)) > 12 else 0
    axes.set_xticks(np.arange(len(names)) + 0.5, [look.label(name) for name in names], rotation=rotation)
    labelled = sentences if len(sentences) <= MAX_LABELLED_SENTENCES else []
    axes.set_yticks(np.arange(len(labelled)) + 0.5, [one_line(name)[-24:] for name in labelled], fontsize="x-small")
    axes.set(ylim=(len(sentences), 0), ylabel="Sentence")
    axes.tick_params(length=0, labeltop=True, labelbottom=False)
    figure.colorbar(mesh, label="Mean score", shrink=0.5)
