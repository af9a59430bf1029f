"""Training a model's judge on a user's labelled pairs. Importing this imports torch.

The pairs are cut in two, and an adapter goes on from the model's judge with each half. Each is measured on the other
half, so every pair gives a held-out figure, and the thresholds come from those. The new adapter is the mean of the two.
"""

import atexit
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from treesim.analysis.toolkit import Toolkit
from treesim.common.notices import notify
from treesim.config.judges import ADAPTER, Join, Source, card_of, write_card
from treesim.config.resources import Resource
from treesim.config.settings import Settings
from treesim.evaluation.calibration import too_few_labels
from treesim.evaluation.metrics import Floats
from treesim.evaluation.tuning import Labelled
from treesim.jobs.calibrate import calibrated
from treesim.jobs.check import gather_evidence
from treesim.jobs.improvement import compared, figures_of
from treesim.judge.opinions import Question, opinions_of
from treesim.meaning.evidence import Evidence, as_columns
from treesim.meaning.mentions import spelt_alike
from treesim.neural.adapter import Adapter, serialised
from treesim.neural.graphs.preparation import require_adaptable
from treesim.neural.network import Network
from treesim.parsing.parse import Text
from treesim.results.training import Training
from treesim.storage.atomic import remove
from treesim.training.adapting import adapted, network_with
from treesim.training.examples import Example
from treesim.training.joining import chances_under, fitted_join
from treesim.training.mixing import halves, labelled_examples
from treesim.training.recipes import own_schedule

Flags = NDArray[np.bool_]


def train_judge(
    tools: Toolkit, a: Sequence[Text], b: Sequence[Text], truth: Floats, precision: float
) -> tuple[Training, Settings]:
    """If it gets better, the settings name the new judge, which lies in a temporary folder until the process ends."""
    tools.require_verdicts()
    settings, card, base = tools.settings, card_of(tools.settings), tools.network("judge")
    require_adaptable(base)
    cases = list(gather_evidence(tools, a, b))
    before = figures_of(chances_under(card.joins["same"], cases), truth, settings.same_from)
    if reason := too_few_labels(truth, precision):
        return Training(False, reason, before), settings

    texts = [spelt_alike(case.comparison.a, case.comparison.b) for case in cases if case.comparison]
    examples = labelled_examples([x for x, _ in texts], [y for _, y in texts], list(truth))
    in_first, adapters = np.array(halves([example.group for example in examples], own_schedule().seed)), []
    of_rows = [[example] if example.a and example.b else [] for example in examples]
    for adapter, network, unseen in trained_halves(tools, base, of_rows, in_first):
        adapters.append(adapter)
        _judge_anew(tools, network, examples, cases, unseen)

    held_out = np.zeros(len(cases))
    for rows in (in_first, ~in_first):
        held_out[rows] = chances_under(_join(cases, truth, ~rows), cases)[rows]
    found, changed = calibrated(settings, "check", held_out, truth, precision)
    training = compared(before, found, held_out, truth)
    if not training.applied:
        return training, settings
    join = _join(cases, truth, np.full(len(cases), True))
    return training, with_new_judge(changed, adapters, {"same": join}, training, "own pairs", len(cases))


def trained_halves(
    tools: Toolkit, base: Resource, examples: Sequence[Sequence[Example]], in_first: Flags
) -> Iterator[tuple[Adapter, Network, Flags]]:
    """Of each row's examples: for each half its adapter, the network with that, and the rows that it has not seen."""
    for number, is_trained_on in enumerate((in_first, ~in_first), 1):
        notify(f"Training on half {number} of 2: {is_trained_on.sum():,} rows.")
        chosen = [example for row in np.flatnonzero(is_trained_on).tolist() for example in examples[row]]
        adapter = adapted(base, chosen, own_schedule(), tools.workers.count)
        yield adapter, network_with(base, adapter), ~is_trained_on


def with_new_judge(
    settings: Settings, adapters: Sequence[Adapter], joins: dict[str, Join], training: Training, source: str, rows: int
) -> Settings:
    """Its adapter is the mean of these."""
    assert training.after
    folder, card = Path(tempfile.mkdtemp(prefix="treesim-judge-")), card_of(settings)
    atexit.register(remove, folder)
    mean = {name: np.mean([adapter[name] for adapter in adapters], axis=0) for name in adapters[0]}
    (folder / ADAPTER).write_bytes(serialised(mean))
    changes = {
        "joins": card.joins | joins,
        "rounds": [*card.rounds, asdict(own_schedule())],
        "data": [*card.data, Source(source, rows, "its owner", "its owner's")],
        "figures": {source: {"before": round(training.before.roc_auc, 4), "joined": round(training.after.roc_auc, 4)}},
    }
    write_card(folder, msgspec.structs.replace(card, has_adapter=True, **changes))
    return settings.changed(judge=folder)


def _judge_anew(
    tools: Toolkit, network: Network, examples: Sequence[Example], cases: list[Evidence], rows: Flags
) -> None:
    """Put this network's odds into those of the cases. Texts that are spelt alike need none."""
    asked = [row for row in np.flatnonzero(rows).tolist() if examples[row].a != examples[row].b]
    questions = [Question(examples[row].a, examples[row].b, "same", tools.settings.language_code) for row in asked]
    for row, opinion in zip(asked, opinions_of(network, questions)):
        cases[row] = cases[row]._replace(measures={**cases[row].measures, "judge": opinion.odds})


def _join(cases: Sequence[Evidence], truth: Floats, rows: Flags) -> Join:
    return fitted_join([Labelled(as_columns(cases), truth, "roc_auc", 1).rows(rows)]) or Join()
