"""What spoken English can leave unsaid."""

from compressor.languages.english.grammar import word_set

_OPENING = r"^(?:(?:and|but|so|well|now) (?:, )?)?"
# Each matches a sentence's tokens, in lower case and with a space after each. Its first group can be left unsaid.
ELLIPSES = (
    _OPENING + r"(there (?:is|are|'s been|has been|'s) )(?:also |still )?(?:no|nothing) ",  # "No sign of him."
    _OPENING + r"((?:it|that|this) (?:is|'s) )(?:not|a|an|no|too|time|good|right|hard) [^?]*$",  # "Not a chance."
    _OPENING + r"((?:i 'm|i am|you 're|we 're) )(?:not sure|glad|sorry|afraid|right) ",  # "Not sure."
    _OPENING + r"(i )(?:do|did|ca|could) n't (?:know|remember|recall|think|see|understand|tell) ",  # "Can't tell."
    _OPENING + r"(i )(?:wonder|hope|guess|suppose|bet) (?![,.])",  # "Hope it works."
    _OPENING + r"((?:is|are) there )(?:any|anything|anyone|anybody) .*\? $",  # "Any news?"
    _OPENING + r"(it )(?:sounds|seems|looks|depends|turns out) ",  # "Sounds like fun."
    _OPENING + r"((?:do|have|are) you )(?!not |n't )\w+ \w.*\? $",  # "Heard the news?"
    r"\b(?:i|we|you|they) (do )(?:appear|believe|know|think|have|need|want|seem) ",
    r" (?:seems?|seemed|appears?|appeared|proved) (to be )(?!\w+ing )",
    r" (?:is|was|'s) (?:\w+ly )?(the reason )why ",
    r" (?:can|could|will|would|to) help (to )",
    r"(?:^| )(((?:[a-z']+ ){0,3}[a-z']+)(?:- | - | -- | , ))\2 ",  # "It's- it's true", "many, many years"
)
# A clause that opens with one of these can do without "it is": "when ready", "if asked".
REDUCING = word_set("although if once though unless until when whenever while")
# The irregular verbs whose participle is spelt like their past tense.
LIKE_THEIR_PAST = word_set("""
    bought brought built caught felt fought found had heard held kept led left lost made meant met paid said sent sold
    sought spent struck taught thought told won
""")
# Beside one of these, a simple past would be wrong, or would say that the thing is over.
KEEPING_PERFECT = word_set("after always before by far for if long now once since unless until when wish yet")
