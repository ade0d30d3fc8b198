"""Subtitles made from Broadcast at about 21 characters a second: how many come under 17, and a film's time.

Sentences are cut into cues of at most two lines in two ways: into even parts, as subtitlers do, and by filling each
cue, which leaves scraps such as "instead." that no deletion can shorten. Each cue shows for as long as it takes to
read at a speed drawn from a normal distribution with mean 21 and deviation 2.
"""

import random
import re
import tempfile
import textwrap
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

import pysubs2

from benchmarks.common import TERSELY, argument_parser, run_command, token_documents, use_one_core
from compressor import Compressor
from compressor.printing import print_kept
from compressor.subtitling import CueLimits, fit_subtitles, open_subtitles

LINE, FILM_CUES = 42, 1_500


def filled(sentence: str, most: int = 2 * LINE) -> list[str]:
    texts = [""]
    for word in sentence.split():
        text = f"{texts[-1]} {word}".strip()
        if texts[-1] and (len(text) > most or len(textwrap.wrap(text, LINE, break_on_hyphens=False)) > 2):
            texts.append(word)
        else:
            texts[-1] = text
    return texts


def even(sentence: str) -> list[str]:
    """As few cues as filling gives, with the longest as short as it can be."""
    count = len(filled(sentence))
    return next(texts for most in range(1, 2 * LINE + 1) if len(texts := filled(sentence, most)) == count)


def make_srt(texts: Iterable[str]) -> str:
    chance, file, start = random.Random(0), pysubs2.SSAFile(), 0
    for text in texts:
        end = start + round(1000 * len(text) / chance.gauss(21, 2))
        lines = textwrap.wrap(text, LINE, break_on_hyphens=False)
        file.append(pysubs2.SSAEvent(start, end, r"\N".join(lines)))
        start = end + 80
    return file.to_string("srt")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--split", default="test")
    parser.add_argument("--system", default="learned")
    parser.add_argument("--show", type=int, default=0, metavar="N", help="print N of the fast cues, drawn at random")
    parser.add_argument("--film", action="store_true", help=f"also time the command on {FILM_CUES:,} cues")
    parser.add_argument("--without", nargs="*", default=[], metavar="RULE")
    options = parser.parse_args()
    use_one_core()
    documents = token_documents(options.data, f"broadcast.{options.split}")
    sentences = [print_kept(tokens) for document in documents for tokens in document]
    compressor = Compressor(options.system, without=options.without)
    for cut in (filled, even):
        texts = [text for sentence in sentences for text in cut(sentence)]
        before = make_srt(texts)
        fitted = fit_subtitles(open_subtitles(before.encode()), compressor, CueLimits(17, LINE))
        print(f"\nCues {cut.__name__}; a rule of style gave way in {sum(bool(cue.relaxed) for cue in fitted.cues)}.")
        print(f"Listed to be checked: {sum(bool(cue.check) and not cue.still_over for cue in fitted.cues)}.")
        report(before, fitted.write(), {cue.before.number for cue in fitted.cues if cue.still_over})
    for cue in sorted(random.Random(0).sample([cue for cue in fitted.cues if cue.was_over], options.show), key=number):
        marks = "!" * bool(cue.still_over) + "?" * bool(cue.check)
        print(f"{number(cue)}{marks}\t{cue.before.shown!r}\n\t{cue.after.shown!r}")
    if options.film:
        time_film(make_srt(islice(cycle(texts), FILM_CUES)), options.system)


def number(cue) -> int:
    return cue.before.number


def report(before: str, after: str, listed: set[int]) -> None:
    """Both files are read again with pysubs2 alone, so that the figures do not rest on the code under test."""
    old, new = pysubs2.SSAFile.from_string(before), pysubs2.SSAFile.from_string(after)
    fast = [
        {at for at, cue in enumerate(file, 1) if 1000 * len(cue.plaintext) > 17 * cue.duration} for file in (old, new)
    ]
    mended = fast[0] - fast[1]
    print(
        f"{len(old):,} cues, {len(fast[0]):,} fast; {len(mended):,} ({len(mended) / len(fast[0]):.1%}) came under 17."
    )
    for name, low, high in (("1 to 3", 1, 3), ("4 to 7", 4, 7), ("8 or more", 8, 99)):
        some = {at for at in fast[0] if low <= len(old[at - 1].plaintext.split()) <= high}
        print(f"  Of {name} words: {len(some & mended):,} of {len(some):,}.")
    kept = sum(len(new[at - 1].plaintext) for at in mended) / sum(len(old[at - 1].plaintext) for at in mended)
    used = sum(len(new[at - 1].plaintext) for at in mended) / sum(17 * new[at - 1].duration / 1000 for at in mended)
    print(f"Those keep {kept:.1%} of their characters, and use {used:.1%} of their room.")
    print(f"Still fast and not listed: {len(fast[1] - listed)}.")
    print(f"Timings changed: {re.findall('.*-->.*', before) != re.findall('.*-->.*', after)}.")


def time_film(film: str, system: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "film.srt")).write_text(film, encoding="utf-8")
        usage = run_command([*TERSELY, "compress", str(path), "--system", system])
    print(f"The command on {FILM_CUES:,} cues: {usage.cpu:.1f} s of processor time, {usage.wall:.1f} s in all.")


if __name__ == "__main__":
    main()
