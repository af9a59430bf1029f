"""Training a model's judge on a user's labelled pairs. Importing this imports torch.

The pairs are cut in two, and an adapter goes on from the model's judge with each half. Each is measured on the other
half, so every pair gives a held-out figure, and the thresholds come from those. The new adapter is the mean of the two.
"""

import atexit
import tempfile
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from treesim.analysis.toolkit import Toolkit
from treesim.config.judges import ADAPTER, Card, Join, Source, card_of, write_card
from treesim.config.resources import Resource
from treesim.evaluation.calibration import too_few_labels
from treesim.evaluation.metrics import Floats
from treesim.evaluation.tuning import Labelled
from treesim.jobs.calibrate import calibrated
from treesim.jobs.check import gather_evidence
from treesim.jobs.improvement import compared, figures_of
from treesim.judge.opinions import Question, opinions_of
from treesim.meaning.evidence import Evidence, as_columns
from treesim.meaning.mentions import spelt_alike
from treesim.messages import notify
from treesim.neural.adapter import Adapter, serialised
from treesim.neural.graphs.preparation import require_adaptable
from treesim.parsing.parse import Text
from treesim.results.training import Training
from treesim.settings import Settings
from treesim.storage.atomic import remove
from treesim.training.adapting import adapted, network_with
from treesim.training.examples import Example
from treesim.training.joining import chances_under, fitted_join
from treesim.training.mixing import halves, labelled_examples
from treesim.training.recipes import Schedule, own_schedule

Flags = NDArray[np.bool_]


def train_judge(
    tools: Toolkit, a: Sequence[Text], b: Sequence[Text], truth: Floats, precision: float
) -> tuple[Training, Settings]:
    """If it gets better, the settings name the new judge, which lies in a temporary folder until the process ends."""
    tools.require_verdicts("check")
    settings, card, base = tools.settings, card_of(tools.settings), tools.network("judge")
    require_adaptable(base)
    cases = list(gather_evidence(tools, a, b))
    before = figures_of(chances_under(card.joins["same"], cases), truth, settings.same_from)
    if reason := too_few_labels(truth, precision):
        return Training(False, reason, before), settings

    texts = [spelt_alike(case.comparison.a, case.comparison.b) for case in cases if case.comparison]
    examples, schedule = labelled_examples([x for x, _ in texts], [y for _, y in texts], list(truth)), own_schedule()
    in_first = np.array(halves(examples, schedule.seed))
    adapters = []
    for number, is_trained_on in enumerate((in_first, ~in_first), 1):
        notify(f"Training on half {number} of 2: {is_trained_on.sum():,} pairs.")
        adapters.append(_adapter(tools, base, examples, is_trained_on, schedule))
        _judge_anew(tools, base, adapters[-1], examples, cases, ~is_trained_on)

    held_out = np.zeros(len(cases))
    for rows in (in_first, ~in_first):
        held_out[rows] = chances_under(_join(cases, truth, ~rows), cases)[rows]
    found, changed = calibrated(settings, "check", held_out, truth, precision)
    training = compared(before, found, held_out, truth)
    if not training.applied:
        return training, settings
    mean = {name: (tensor + adapters[1][name]) / 2 for name, tensor in adapters[0].items()}
    folder = Path(tempfile.mkdtemp(prefix="treesim-judge-"))
    atexit.register(remove, folder)
    (folder / ADAPTER).write_bytes(serialised(mean))
    write_card(folder, _card(card, _join(cases, truth, np.full(len(cases), True)), schedule, training, len(cases)))
    return training, changed.changed(judge=folder)


def _adapter(tools: Toolkit, base: Resource, examples: Sequence[Example], rows: Flags, schedule: Schedule) -> Adapter:
    chosen = [example for example, is_chosen in zip(examples, rows) if is_chosen and example.a and example.b]
    return adapted(base, chosen, schedule, tools.workers.count)


def _judge_anew(
    tools: Toolkit, base: Resource, adapter: Adapter, examples: Sequence[Example], cases: list[Evidence], rows: Flags
) -> None:
    """Put this adapter's odds into those of the cases. Texts that are spelt alike need none."""
    asked = [row for row in np.flatnonzero(rows) if examples[row].a != examples[row].b]
    questions = [Question(examples[row].a, examples[row].b, "same", tools.settings.language_code) for row in asked]
    for row, opinion in zip(asked, opinions_of(network_with(base, adapter), questions)):
        cases[row] = cases[row]._replace(measures={**cases[row].measures, "judge": opinion.odds})


def _join(cases: Sequence[Evidence], truth: Floats, rows: Flags) -> Join:
    return fitted_join([Labelled(as_columns(cases), truth, "roc_auc", 1).rows(rows)]) or Join()


def _card(card: Card, join: Join, schedule: Schedule, training: Training, pairs: int) -> Card:
    assert training.after
    return msgspec.structs.replace(
        card,
        has_adapter=True,
        joins=card.joins | {"same": join},
        rounds=[*card.rounds, asdict(schedule)],
        data=[*card.data, Source("own pairs", pairs, "its owner", "its owner's")],
        figures={
            "own pairs": {"before": round(training.before.roc_auc, 4), "joined": round(training.after.roc_auc, 4)}
        },
    )
