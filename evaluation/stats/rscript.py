"""An R script that refits the model, and the table that it reads.

No text of the user's goes into the code: values travel in the table, and columns get plain names.
"""

import re
from collections.abc import Iterator

import numpy as np

from evaluation.stats.analysis import Analysis
from evaluation.stats.headline import Headline
from evaluation.stats.ratings import Ratings
from evaluation.stats.report import one_line
from evaluation.stats.wording import SIMULATED

SCRIPT = """\
# Refits the ordinal mixed model: run `Rscript model.R`. It needs the package `ordinal`.
{comments}
library(ordinal)

script <- sub("^--file=", "", grep("^--file=", commandArgs(), value = TRUE))
folder <- if (length(script)) dirname(gsub("~+~", " ", script[1], fixed = TRUE)) else "."
ratings <- read.csv(file.path(folder, "ratings.csv"), colClasses = "character", na.strings = character(),
                    encoding = "UTF-8")
# The rows are sorted by system, so the first is the reference in any locale.
ratings$system <- factor(ratings$system, levels = unique(ratings$system))
ratings$score <- factor(as.numeric(ratings$score), ordered = TRUE)
{columns}

model <- {function}(score ~ {formula}, data = ratings, link = "logit")
print(summary(model))
cat(sprintf("Log-likelihood: %.4f\\n", logLik(model)))

# The small-sample correction: scale the covariance, then use F and t.
df1 <- nlevels(ratings$system) - 1
df2 <- {df2}
index <- length(model$alpha) + seq_len(df1)
effects <- unname(model$beta[seq_len(df1)])
covariance <- unname(vcov(model)[index, index, drop = FALSE]) * (df1 + df2) / df2
statistic <- drop(effects %*% solve(covariance, effects)) / df1
cat(sprintf("System: F(%d, %d) = %.4f, p = %.4g\\n", df1, df2, statistic, pf(statistic, df1, df2, lower.tail = FALSE)))

pairs <- combn(df1 + 1, 2)
weights <- (diag(df1 + 1)[pairs[2, ], , drop = FALSE] - diag(df1 + 1)[pairs[1, ], , drop = FALSE])[, -1, drop = FALSE]
estimate <- drop(weights %*% effects)
p <- 2 * pt(-abs(estimate) / sqrt(rowSums(weights %*% covariance * weights)), df2)
systems <- levels(ratings$system)
print(data.frame(system = systems[pairs[2, ]], against = systems[pairs[1, ]], estimate, p_holm = p.adjust(p, "holm")))
"""
SEPARATION = "These data show separation. R applies no penalty, so its effects will run off to infinity."


def column_names(selected: Ratings) -> dict[str, str]:
    """A name that R accepts for each column."""
    plain = ("rater", "sentence", "system", "criterion", "corpus", "status", "rate", "original", "compression")
    return {
        column: column if column in plain else f"x{position}_{re.sub('[^A-Za-z0-9]+', '_', column)}"
        for position, column in enumerate([*selected.factors, *selected.numbers])
    }


def data_rows(selected: Ratings) -> Iterator[dict[str, str | float | bool | None]]:
    names = column_names(selected)
    for row in np.argsort(selected["system"].codes, kind="stable"):
        score = float(selected.scores[row])
        numbers = {column: float(values[row]) for column, values in selected.numbers.items()}
        yield {
            **{names[column]: factor.names[factor.codes[row]] for column, factor in selected.factors.items()},
            **{names[column]: None if np.isnan(value) else value for column, value in numbers.items()},
            "score": int(score) if score.is_integer() else score,
            "simulated": selected.simulated,
        }


def r_script(analysis: Analysis, model: Headline, selected: Ratings) -> str:
    names, covariates = column_names(selected), analysis["settings"]["covariates"]
    terms = [term.split(":") for term in model["random_sd"]]
    columns = []
    for column in dict.fromkeys([*(column for term in terms for column in term), *covariates]):
        values = f"ratings${names[column]}"
        if column in selected.numbers:
            columns.append(f"{values} <- as.numeric({values}) - mean(as.numeric({values}))")
        elif column != "system":
            columns.append(f'{values} <- factor({values}, levels = sort(unique({values}), method = "radix"))')
    random = [f"(1 | {':'.join(names[column] for column in term)})" for term in terms]
    comments = [analysis["signature"], f"Tersely's log-likelihood was {model['log_likelihood']:.4f}."]
    comments += [SIMULATED] if analysis["simulated"] else []
    comments += [SEPARATION] if model["separation"] else []
    return SCRIPT.format(
        comments="\n".join(f"# {one_line(comment)}" for comment in comments),
        columns="\n".join(columns),
        function="clmm" if terms else "clm",
        formula=" + ".join(["system", *(names[column] for column in covariates), *random]),
        df2=model["omnibus"]["df2"],
    )
