"""The paper's 56 volunteers, all at once, against `tersely serve`."""

import json
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from threading import Barrier

from tests.volunteer import Volunteer

SET_UP = f"""
import sys
sys.path.insert(0, {str(Path(__file__).parents[3])!r})
from tests.evaluation.study.studies import CONDITIONS, create_study, make_study, open_study
project = Project.objects.get()
paper = make_study(project, 40)
leaky = create_study(project, "Leaky", Sentence.objects.in_use()[:4], CONDITIONS, target_raters=56)
open_study(leaky)
print(paper.volunteer_path, leaky.volunteer_path)
"""
TIME_OUT = "Rater.objects.update(last_seen='2000-01-01 00:00Z')"


def arrive_at_once(link, trials):
    """A volunteer for each entry, who takes so many trials, or all for None."""
    barrier = Barrier(len(trials))

    def take_part(count):
        with closing(Volunteer(link, timeout=300)) as volunteer:
            barrier.wait()
            assert volunteer.join()
            volunteer.rate(trials=count)
            return len(volunteer.acknowledged)

    with ThreadPoolExecutor(len(trials)) as pool:
        return sum(pool.map(take_part, trials))


def export(site, name):
    return [json.loads(line) for line in site.run("export", "ratings", name, "--format=jsonl").splitlines()]


def finished_by_list(rows):
    return Counter({row["rater"]: row["list"] for row in rows if row["status"] == "complete"}.values())


def test_56_at_once_fill_the_square_evenly_with_and_without_drop_outs(site):
    with site.serving() as server:
        paper, leaky = (server.url + path for path in site.python(SET_UP).split())
        assert arrive_at_once(paper, [None] * 56) == 2240

        trials = [1] * 17 + [None] * 39
        random.Random(1).shuffle(trials)
        acknowledged = arrive_at_once(leaky, trials)
        for replacements in ([2] * 5 + [None] * 12, [None] * 5):
            site.python(TIME_OUT)
            acknowledged += arrive_at_once(leaky, replacements)

    rows = export(site, "Quokka")
    assert finished_by_list(rows) == dict.fromkeys((1, 2, 3, 4), 14)
    assert list(Counter((row["sentence"], row["system"]) for row in rows).values()) == [14] * 160
    assert len({(row["rater"], row["sentence"]) for row in rows}) == 2240
    rows = export(site, "Leaky")
    assert (finished_by_list(rows), len(rows)) == (dict.fromkeys((1, 2, 3, 4), 14), acknowledged)
