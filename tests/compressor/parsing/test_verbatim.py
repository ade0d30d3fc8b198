import pytest

from compressor import Compressor
from compressor.formats.records import spell
from compressor.parsing import split_sentences, tokenise
from compressor.parsing.verbatim import pieces

WHOLE = [
    "https://example.org/a_(b)?x=1&y={id}#top",
    "http://localhost:8000/p/lab",
    "www.example.org/café",
    "anna.b+news@mail.example.org",
    "`find . -name 'a, b.py'`",
    "--level=2",
    "file.close()",
    "{name}",
    "{{ user.name }}",
    "${HOME}/bin",
    "{0:.2f}",
    "report_{id}.txt",
    "%(count)d",
    "%1$s",
    "/usr/local/bin/my-tool",
    "/etc/nginx/sites-enabled/default",
    "~/.config/my-tool.toml",
    r"C:\Program Files (x86)\My Tool\my-tool.exe",
    r"\\server\share\old-notes.txt",
    r"%APPDATA%\my-tool",
    "%USER_NAME%",
    "$FIRST_ITEM",
    "$HOME/my-bin",
    "#{total}",
    "<b>",
    "</b>",
    "<br />",
    '<a href="https://example.org/" title="Go on. Now">',
    "{count, plural, one {# new message} other {# new messages}}",
    "{who, select, one {{n, plural, other {{name} has # left.}}} other {None.}}",
    "+44 20 7946 0958",
    "+1 (555) 010-4477",
    "(555) 010-4477",
    "020 7946 0958",
]


@pytest.mark.parametrize("language", ["en", "de", "zh"])
@pytest.mark.parametrize("whole", WHOLE)
def test_it_is_one_token_whatever_is_around_it(whole, language):
    text = f"See {whole}, or ({whole}) and then {whole}."
    [tokens] = split_sentences(text, language=language)
    assert [token.text for token in tokens].count(whole) == 3
    assert spell(tokens) == text


def test_a_flag_is_one_token_where_it_is_called_one():
    assert [token.text for token in tokenise("The --dry-run flag")] == ["The", "--dry-run", "flag"]


def test_quotes_and_percentages_are_no_code():
    for text in ("He said `yes' and `no'.", "``Go,'' he said, ``now''.", "It rose 5%s", "A set {1, 2} here"):
        assert not any(" " in token.text or len(token.text) > 4 for token in tokenise(text))


@pytest.mark.parametrize(
    "text",
    [
        "It cost $5, $US5m or US$5 and rose 5% or 5%-10%.",
        "Tea and/or coffee, café/bar/pub, 1/2 on 3/12/2020, at 5 km/h / s.",
        "If a < b and c > d, or a <b and c> d.",
        "It was +3 in 2019, +1.5 or 1 000 000 000 and 2 050 000 000 000.",
        "Plan B: stay.",
        "It is safe --not for children --and cheap.",
        "Це м`ясо та пір`я.",
    ],
)
def test_ordinary_text_has_nothing_verbatim(text):
    assert list(pieces(text)) == [(text, False)]


def test_it_stays_whole_or_goes_whole_at_every_length():
    code, address = WHOLE[4], WHOLE[0]
    text = f"Dear {{name}}, please run {code} before you visit {address} today."
    for result in Compressor("lm", rules=[]).score(text).every_length().values():
        rest = result.text.replace(code, "").replace(address, "").replace("{name}", "")
        assert not set(rest) & set("`{}/'")


@pytest.mark.parametrize(
    ("language", "text"),
    [("ja", "詳細は`git status`を見て。"), ("zh", "请运行`git status`命令。"), ("ko", "`git status`를 실행")],
)
def test_code_needs_no_spaces_around_it_where_words_have_none(language, text):
    assert "`git status`" in [token.text for token in tokenise(text, language=language)]


@pytest.mark.parametrize("name", ["{address}", "{{ address }}", "${address}", "`address`"])
def test_a_placeholder_is_parsed_as_the_name_that_it_stands_for(name):
    scored = Compressor().score(f"Your order has finally been shipped to {name} by our friendly team.")
    at = scored.parsed.words.index(name)
    assert scored.parsed.deps[at] == "pobj"
    assert all((at in each.kept) == (at - 1 in each.kept) for each in scored.every_length().values())
