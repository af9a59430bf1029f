"""The time of a multilingual `check`, and how often the language of a short text is told."""

import time
from collections.abc import Callable

import treesim
from benchmarks.harness import labelled_pairs, pairs_of, report
from treesim.datasets import catalogue
from treesim.languages.detection import detect
from treesim.languages.english.detection import is_foreign
from treesim.languages.routing import is_foreign_row
from treesim_tasks.read_pairs import telling_texts

_TIMED = 25  # pairs of each language
_SAMPLES = {"en": "ced-de-test", **{code: f"stsb-multi-{code}-test" for code in ("de", "es", "fr", "zh", "ja", "ru")}}


def _cpu_seconds(work: Callable[[], object]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def _speed() -> None:
    """On one core, with everything loaded and nothing cached."""
    import torch
    from sentence_transformers import CrossEncoder

    torch.set_num_threads(1)
    sets = [pairs_of(f"pawsx-{code}-test") for code in ("de", "es", "fr", "zh")]
    a, b = ([text for each in sets for text in each[side][:_TIMED]] for side in (0, 1))
    model = treesim.load("multilingual", jobs=1, cache=False)
    bare = CrossEncoder(model.tools.cross_encoder().model.location, device="cpu", model_kwargs={"dtype": torch.float32})
    model.check([each[0][-1] for each in sets], [each[1][-1] for each in sets])
    bare.predict([(a[0], b[0])])
    ours = _cpu_seconds(lambda: model.check(a, b))
    theirs = _cpu_seconds(lambda: bare.predict([*zip(a, b), *zip(b, a)]))
    report("multilingual check, against its entailment model both ways", ours, theirs, "<= 0.5")


def _detection() -> None:
    for code, dataset in _SAMPLES.items():
        texts = pairs_of(dataset)[0]
        for words in (2, 3, 5, 100):
            starts = [t[: 2 * words] if code in ("zh", "ja") else " ".join(t.split()[:words]) for t in texts]
            report(f"{code}, first {words} words: detected", sum(detect(t) == code for t in starts), len(texts), "", "")
            report("  warned about by an English preset", sum(map(is_foreign, starts)), len(texts), "", "")


def sent_away() -> None:
    """Every row of every English data set, by the texts that tell its language in a job."""
    names = [name for name in catalogue.names() if not catalogue.entry(name).get("multilingual")]
    rows = [telling_texts(pair) for name in names for pair in labelled_pairs(name)]
    report(
        "English rows sent to the multilingual networks, per 2,000",
        2000 * sum(map(is_foreign_row, rows)),
        len(rows),
        "<= 1",
        "",
    )


def main() -> None:
    sent_away()
    _speed()
    _detection()
