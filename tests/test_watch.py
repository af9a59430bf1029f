"""Progress and cancelling, as the server uses them."""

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
