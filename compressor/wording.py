def count(number: int, noun: str) -> str:
    """ "1 sentence", "2,000 sentences"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
