"""What spoken English can leave unsaid."""

_OPENING = r"^(?:(?:and|but|so|well|now) (?:, )?)?"
# Each matches a sentence's tokens, in lower case and with a space after each. Its first group can be left unsaid.
ELLIPSES = (
    _OPENING + r"(there (?:is|are|'s been|has been|'s) )(?:also |still )?(?:no|nothing) ",  # "No sign of him."
    _OPENING + r"((?:it|that|this) (?:is|'s) )(?:not|a|an|no|too|time|good|right|hard) [^?]*$",  # "Not a chance."
    _OPENING + r"((?:i 'm|i am|you 're|we 're) )(?:not sure|glad|sorry|afraid|right) ",  # "Not sure."
    _OPENING + r"(i )(?:do|did|ca|could) n't (?:know|remember|recall|think|see|understand|tell) ",  # "Can't tell."
    _OPENING + r"(it )(?:sounds|seems|looks|depends|turns out) ",  # "Sounds like fun."
    _OPENING + r"((?:do|have|are) you )(?!not |n't )\w+ \w.*\? $",  # "Heard the news?"
    r"\b(?:i|we|you|they) (do )(?:appear|believe|know|think|have|need|want|seem) ",
    r" (?:seems?|seemed|appears?|appeared|proved) (to be )(?!\w+ing )",
    r"(?:^| )(((?:[a-z']+ ){0,3}[a-z']+)(?:- | - | -- | , ))\2 ",  # "It's- it's true", "many, many years"
)
