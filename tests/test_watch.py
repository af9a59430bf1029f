"""Progress and cancelling, as the server uses them."""

import gc
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from treesim.workers.pool import Workers
from treesim.workers.watch import Cancelled, Watch, tracked, watched_by


def test_the_outermost_loop_reports():
    watch, seen = Watch(), []
    with watched_by(watch):
        for _ in tracked("abcd", "Outer"):
            seen += [(watch.step, watch.share) for _ in tracked("x", "Inner")]
    assert seen == [("Outer", share) for share in (0, 0.25, 0.5, 0.75)] and watch.share == 1
    assert list(tracked("ab", "Unwatched")) == ["a", "b"] and watch.step == "Outer"


@pytest.mark.parametrize("jobs", [1, 2])
def test_cancelled_work_stops_in_every_thread(jobs):
    watch, started = Watch(), []

    def cancel(number):
        started.append(number)
        watch.is_cancelled = True

    with watched_by(watch), pytest.raises(Cancelled):
        list(Workers(jobs).map(cancel, [(number,) for number in range(50)], threads=True))
    assert 1 <= len(started) <= jobs


def test_cancelled_work_leaves_the_processes_to_those_who_share_them(tmp_path):
    def cancel_at_first_result():
        with watched_by(watch := Watch()):
            for _ in tracked(Workers(2).map(Path.touch, [(tmp_path / str(number),) for number in range(200)])):
                watch.is_cancelled = True

    def sleep_often():
        with watched_by(Watch()):
            return list(Workers(2).map(time.sleep, [(0.1,)] * 20))

    with ThreadPoolExecutor(1) as thread:
        other = thread.submit(sleep_often)
        with pytest.raises(Cancelled):
            cancel_at_first_result()
        gc.collect()
        assert len(other.result()) == 20
    assert len(list(tmp_path.iterdir())) < 10
