"""One archive with all that a paper's results section needs."""

import json
from collections.abc import Iterator

from compressor.formats import table_chunks, zip_chunks
from evaluation.stats import report, wording
from evaluation.stats.analysis import Analysis, select
from evaluation.stats.figures import MEDIA_TYPES, render
from evaluation.stats.plots import study_plots
from evaluation.stats.ratings import Ratings
from evaluation.stats.rscript import column_names, data_rows, r_script
from evaluation.stats.settings import Settings
from evaluation.stats.tables import inference_tables, systems_table

PREVIEW = r"""\documentclass{article}
\usepackage[T1]{fontenc}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\begin{document}
\section*{Method}
\input{methods}
\section*{Results}
%s
\input{table}
\input{tests}
\clearpage
%s
\end{document}
"""


def paper_archive(ratings: Ratings, analyses: list[Analysis], procedure: str = "") -> Iterator[bytes]:
    """A zip file, with a numbered folder for each analysis if there are several."""
    files = []
    for number, analysis in enumerate(analyses, 1):
        criterion = "".join(filter(str.isalnum, analysis["settings"]["criterion"]))[:40]
        folder = f"{number}-{criterion}/" if len(analyses) > 1 else ""
        files += [(folder + name, [content]) for name, content in paper_files(ratings, analysis, procedure).items()]
    return zip_chunks(files)


def paper_files(ratings: Ratings, analysis: Analysis, procedure: str = "") -> dict[str, bytes]:
    selected = select(ratings, Settings(**analysis["settings"]))
    plots, methods = study_plots(analysis, selected), wording.methods(analysis, procedure)
    graphics = "\n".join(
        rf"\includegraphics[width=.75\linewidth,height=.8\textheight,keepaspectratio]{{{name}.pdf}}\par\bigskip"
        for name in plots
    )
    comment = report.latex_comment(analysis)
    texts = {
        "results.md": report.as_markdown(analysis),
        "methods.md": f"{report.markdown(methods)}\n\n{report.markdown(analysis['signature'])}\n",
        "table.tex": report.latex_table(systems_table(analysis), analysis),
        "tests.tex": "\n".join(report.latex_table(table, analysis) for table in inference_tables(analysis)),
        "methods.tex": f"{comment}{report.latex(methods)}\n",
        "preview.tex": comment + PREVIEW % (report.latex(wording.finding(analysis)), graphics),
        "analysis.json": json.dumps(analysis, indent=2, ensure_ascii=False, allow_nan=False) + "\n",
    }
    if analysis["ordinal"]:
        texts["model.R"] = r_script(analysis, analysis["ordinal"], selected)
    columns = [*column_names(selected).values(), "score", "simulated", "signature"]
    rows = ({**row, "signature": analysis["signature"]} for row in data_rows(selected))
    return {
        **{name: text.encode() for name, text in texts.items()},
        **{f"{name}.{format}": render(plot, format) for name, plot in plots.items() for format in MEDIA_TYPES},
        "ratings.csv": b"".join(table_chunks("csv", columns, rows, bom=False)),
    }
