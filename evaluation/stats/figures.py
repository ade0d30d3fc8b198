"""How every plot is sized, coloured and saved."""

import io
import textwrap
import threading
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any, NamedTuple

import matplotlib
from matplotlib.figure import Figure

from compressor.version import __version__
from evaluation.stats.wording import one_line

MEDIA_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf"}
# Okabe and Ito's colours. Each series also has its own marker, so that none depends on colour alone.
LIGHT_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
DARK_COLOURS = ("#56b4e9", "#e69f00", "#2cc99b", "#cc79a7", "#f0e442", "#ff8040")
MARKERS = "osD^vPX"
# Matplotlib's settings are global, and the site answers requests in threads.
_DRAWING = threading.Lock()


@dataclass(frozen=True)
class Look:
    """The default suits paper. `narrow` redraws for a phone, where shrinking would make the text too small."""

    dark: bool = False
    narrow: bool = False

    @property
    def colours(self) -> tuple[str, ...]:
        return DARK_COLOURS if self.dark else LIGHT_COLOURS

    def label(self, text: str) -> str:
        return textwrap.fill(one_line(text), 14 if self.narrow else 26, max_lines=3, placeholder="…")


class Plot(NamedTuple):
    """`draw` fills an empty figure. `description` is the text alternative; `notice` is printed on the plot."""

    title: str
    description: str
    draw: Callable[[Figure, Look], None]
    height: float = 3.6
    signature: str = f"tersely {__version__}"
    notice: str = ""


class Mark(NamedTuple):
    label: str
    x: float
    y: float
    y_interval: Sequence[float] | None = None


def render(plot: Plot, format: str, look: Look = Look()) -> bytes:
    """The plot as SVG or PDF. The same plot always gives the same bytes."""
    title, description = one_line(plot.title), one_line(f"{plot.description} {plot.notice} ({plot.signature})")
    metadata = {
        "svg": {"Title": title, "Description": description, "Date": None},
        "pdf": {"Title": title, "Subject": description, "CreationDate": None},
    }
    output = io.BytesIO()
    with _DRAWING, matplotlib.rc_context(_style(look)), warnings.catch_warnings():
        # An SVG keeps its text as text, so the reader's own fonts supply what matplotlib's lacks.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure(figsize=(3.1 if look.narrow else 6.4, plot.height), layout="constrained")
        plot.draw(figure, look)
        if plot.notice:
            figure.suptitle(plot.notice, fontsize="small", style="italic")
        figure.savefig(output, format=format, metadata=metadata[format], transparent=True)
    return output.getvalue()


def _style(look: Look) -> dict[Any, Any]:
    ink, faint = ("#e6e6e6", "#4a4f57") if look.dark else ("#222222", "#dddddd")
    return {
        **dict.fromkeys(["text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"], ink),
        "grid.color": faint,
        "axes.axisbelow": True,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "font.size": 9.5,
        "text.parse_math": False,
        "text.usetex": False,
        "svg.fonttype": "none",
        "svg.hashsalt": "tersely",
        "pdf.fonttype": 42,
    }


def legend(figure: Figure, handles: Sequence[Any], labels: Sequence[str], **style: Any) -> None:
    # The labels are set afterwards, since matplotlib would hide one that starts with an underscore.
    box = figure.legend(handles, ["x"] * len(labels), loc="outside lower center", **style)
    for text, label in zip(box.get_texts(), labels, strict=True):
        text.set_text(label)


def _percent(share: float, _position: float) -> str:
    return f"{100 * share:.4g}%"


def scatter(title: str, marks: Sequence[Mark], x_label: str, y_label: str, y_percent: bool = False) -> Plot:
    """Some measure against compression rate: `x` is a share from 0 to 1, and is shown as a percentage."""
    y_format = "{:.1%}" if y_percent else "{:.2f}"

    def draw(figure: Figure, look: Look) -> None:
        axes = figure.add_subplot()
        handles = []
        for mark, colour, marker in zip(marks, cycle(look.colours), cycle(MARKERS)):
            if mark.y_interval:
                axes.vlines(mark.x, mark.y_interval[0], mark.y_interval[1], color=colour)
            handles += axes.plot(mark.x, mark.y, marker, color=colour, markersize=7)
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.margins(0.12)
        axes.grid()
        axes.xaxis.set_major_formatter(_percent)
        axes.locator_params(nbins=5, steps=[1, 2, 5, 10])
        if y_percent:
            axes.yaxis.set_major_formatter(_percent)
        columns = 2 if look.narrow or max((len(mark.label) for mark in marks), default=0) > 12 else 4
        legend(figure, handles, [look.label(mark.label) for mark in marks], ncols=columns)

    points = "; ".join(f"{mark.label}: {y_format.format(mark.y)} at {mark.x:.1%}" for mark in marks)
    return Plot(title, f"{title}. {points}.", draw, height=3 + 0.12 * len(marks))
