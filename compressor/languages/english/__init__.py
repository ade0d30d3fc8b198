"""English, and its word lists."""

from compressor.languages.english.articles import article_before
from compressor.languages.english.tokenising import BEFORE_NUMBERS, CLOSERS, TITLES, english_tokenizer
from compressor.languages.language import Language

ENGLISH = Language(
    "en",
    "English",
    parser="en_core_web_sm",
    tokenizer=english_tokenizer,
    titles=TITLES,
    closers=CLOSERS,
    before_numbers=BEFORE_NUMBERS,
    article_before=article_before,
    clitics=True,
)
