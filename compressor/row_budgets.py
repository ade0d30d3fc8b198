"""A length that each row of a file gives itself, in a column named for its kind."""

import math
from collections.abc import Mapping
from typing import Any

from compressor.budgets import Budget
from compressor.errors import TerselyError
from compressor.formats import column_key

BUDGET_COLUMNS = ("max_chars", "max_words", "rate", "words", "min_words", "tokens")


def budget_kind(column: str) -> str:
    if (kind := column_key(column)) not in BUDGET_COLUMNS:
        raise TerselyError(
            f"A budget column's name says what it counts, and “{column[:40]}” does not. "
            f"Name it one of: {', '.join(BUDGET_COLUMNS)}."
        )
    return kind


def budget_cell(cells: Mapping[str, Any], column: str) -> Any:
    """The row's cell, however its heading is spelt; None if it is empty."""
    kind = budget_kind(column)
    return next((cell for name, cell in cells.items() if column_key(name) == kind and str(cell).strip()), None)


def row_budget(cells: Mapping[str, Any], column: str, default: Budget) -> Budget:
    """A row with an empty cell has the default length. Every row has its pins."""
    kind, cell = budget_kind(column), budget_cell(cells, column)
    if cell is None:
        return default
    text = str(cell).strip()
    try:
        if kind == "rate":
            number = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
        else:
            number = float(text.removesuffix(",0").removesuffix(",00"))  # "1,000" could be one or a thousand.
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise TerselyError(f"The row's {column} is “{text[:40]}”, which is no number.")
    return default.with_length(**{kind: int(number) if kind != "rate" and number.is_integer() else number})
