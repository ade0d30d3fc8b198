"""Statistics for rating studies, on NumPy and SciPy. Nothing here imports Django."""
