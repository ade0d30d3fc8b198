import gzip
import io
import subprocess
import sys
from pathlib import Path

import pytest

from compressor.errors import TerselyError
from compressor.formats import ReadOptions, read_lines, read_records, zip_chunks
from compressor.formats.encoding import LENIENT, find_encoding
from compressor.formats.sources import HEAD_BYTES, MAX_LINE

LATE = b"Plain line.\n" * 20_000 + "José’s café.\n".encode("cp1252")


class Pipe(io.BytesIO):
    def seek(self, *arguments):
        raise io.UnsupportedOperation


@pytest.mark.parametrize(
    "pack", [bytes, gzip.compress, lambda data: b"".join(zip_chunks([("a.txt", [data])]))], ids=["plain", "gz", "zip"]
)
def test_a_late_accent_is_found_and_no_line_is_lost(pack):
    with pytest.warns(UnicodeWarning, match="taken for windows-1252"):
        texts = [record.text for record in read_records(pack(LATE))]
    assert texts == ["Plain line."] * 20_000 + ["José’s café."]


def test_a_stream_is_read_from_where_it_stands():
    stream = io.BytesIO("Not read: é.\n".encode() + LATE)
    stream.readline()
    with pytest.warns(UnicodeWarning):
        assert list(read_lines(stream)) == LATE.decode("cp1252").splitlines()


def test_a_pipe_may_show_its_encoding_late_too():
    with pytest.warns(UnicodeWarning, match="taken for windows-1252"):
        assert list(reader := read_records(Pipe(LATE)))[-1].text == "José’s café."
    assert reader.guesses.encoding == "windows-1252"
    assert list(read_lines(Pipe(LATE), "cp1252"))[-1] == "José’s café."
    assert list(read_lines(Pipe(LATE.decode("cp1252").encode())))[-1] == "José’s café."


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
@pytest.mark.parametrize("place", [-258, -257, -256, -3, -2, -1, 0, 1])
def test_the_first_accent_may_stand_anywhere_about_the_end_of_the_sample(encoding, place):
    text = ("It rained all day.\n" * 4000)[: HEAD_BYTES + place] + "é is in José’s café.\nSo is Zoë.\n"
    assert list(read_lines(text.encode(encoding))) == text.splitlines()


@pytest.mark.parametrize("start", ["Zoë left.\n" * 100, "It rained.\n" * 10_000 + "Zoë left.\n"], ids=["early", "late"])
def test_a_file_that_ends_inside_a_character_is_told_so(start):
    with pytest.raises(TerselyError, match="ends in the middle of a character"):
        list(read_lines(f"{start}The café".encode()[:-1]))


@pytest.mark.filterwarnings("ignore::UnicodeWarning")
@pytest.mark.parametrize(
    ("encoding", "title", "line"),
    [
        ("gb18030", "北京", "今天的天气很好，我们一起去公园散步吧。"),
        ("cp1251", "Глава 1", "Сегодня мы идём гулять в старый парк."),
    ],
)
def test_a_short_first_line_does_not_decide_alone(encoding, title, line):
    lines = ["It rained all day."] * 4000 + [title] + [line] * 30
    assert list(read_lines("\n".join(lines).encode(encoding))) == lines


def test_the_limit_on_a_line_counts_characters_after_a_plain_start_too():
    lines = ["It rained all day."] * 4000 + ["да " * 300_000 + "нет", "a" * (MAX_LINE + 1), "The end."]
    *_, long, too_long, last = read_records("\n".join(lines).encode(), ReadOptions(format="lines"))
    assert (long.text, "longer than the limit" in too_long.error, last.text) == (lines[-3], True, "The end.")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le"])
@pytest.mark.parametrize("text", ["It rained all day.", "Zoë left the café.", "\x1b[1mIt rained all day.\x1b[0m"])
def test_unicode_is_read_with_no_warning(text, encoding):
    assert list(read_lines(f"{text}\n".encode(encoding))) == [text]


def test_a_command_says_that_it_took_a_code_page(tmp_path):
    (mixed := tmp_path / "mixed.txt").write_bytes("The café’s shut.\n".encode() + b"It\x92s a pity.\n")
    command = [sys.executable, Path(__file__).parents[3] / "manage.py", "score", mixed, mixed, "--source", mixed]
    done = subprocess.run([*command, "--no-relations"], capture_output=True, text=True, check=True)
    assert "Warning: mixed.txt was taken for windows-1252. If its text looks wrong" in done.stderr


def test_a_stray_line_of_another_encoding_is_quoted():
    with pytest.raises(TerselyError, match=r"not all utf-8 text \(near “.*shut. It\ufffds a pity.”\)"):
        list(read_lines("The café’s shut.\n".encode() * 50 + b"It\x92s a pity.\n"))


def test_the_released_names_still_work():
    assert (find_encoding(b"Plain.", "a"), find_encoding(b"", "a"), find_encoding(b"a", "a", "koi8-r")) == (
        "utf-8",
        "utf-8",
        "koi8-r",
    )
    assert ("é ".encode() + b"\x92").decode("utf-8", LENIENT) == "é ’"
