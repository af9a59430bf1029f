"""Training a model's judge on a user's labelled answers, in two halves as `train.py` does. This imports torch."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from treesim.analysis.toolkit import Toolkit
from treesim.config.judges import TASK_OF_JOB, Join, card_of
from treesim.config.settings import Settings
from treesim.errors import InputError
from treesim.evaluation.calibration import too_few_labels
from treesim.evaluation.metrics import Floats
from treesim.jobs import verify
from treesim.jobs.calibrate import calibrated, threshold_of
from treesim.jobs.grade import References, weigh_with
from treesim.jobs.improvement import compared, figures_of
from treesim.jobs.train import Flags, trained_halves, with_new_judge
from treesim.judge.opinions import Question, opinions_of
from treesim.judge.parts import TextPair
from treesim.meaning.evidence import SETTLED
from treesim.meaning.verify.weighing import Answer
from treesim.neural.network import Network
from treesim.results.training import Training
from treesim.training.examples import Example
from treesim.training.joining import calibration
from treesim.training.mixing import halves
from treesim.training.recipes import own_schedule


class Asked(NamedTuple):
    """What a job asked the judge about one answer, which is as good as the weakest of those pairs."""

    group: str  # answers that share a question or a source, and are held out together
    odds: dict[TextPair, float]  # the judge's own, before its card's calibration; empty if nothing needed asking
    is_vetoed: bool  # then it fails whatever the judge says
    slack: float = 0.0  # log-odds that the job adds to the judge's


def graded(tools: Toolkit, answers: Sequence[str], references: References, questions: Sequence[str]) -> list[Asked]:
    found = []
    for weighed, choices, question in zip(weigh_with(tools, answers, references, questions), references, questions):
        is_vetoed = bool(weighed.evidence.findings) or weighed.evidence.measures[SETTLED] < 0
        slack = weighed.evidence.measures["judge"] - min(weighed.odds.values()) if weighed.odds else 0.0
        found.append(Asked(question or choices[0], weighed.odds, is_vetoed, slack))
    return found


def verified(tools: Toolkit, answers: Sequence[Answer]) -> list[Asked]:
    tools.require_verdicts()
    found = []
    for (statements, _), answer in zip(verify.weigh_with(tools, answers, verify.recent_sources(tools)), answers):
        claims = [each for each in statements if each.is_claim]
        is_vetoed = not claims or any(each.objections or not each.found.read for each in claims)
        odds = {each.pair: each.opinion.odds for each in claims}
        slack = min(each.evidence.measures["judge"] for each in claims) - min(odds.values()) if claims else 0.0
        found.append(Asked("".join(answer.sources), odds, is_vetoed, slack))
    return found


def train_on_answers(
    tools: Toolkit, job: str, answers: Sequence[Asked], truth: Floats, precision: float
) -> tuple[Training, Settings]:
    settings, base, task = tools.settings, tools.network("judge"), TASK_OF_JOB[job]
    if not base.adapter:  # one that had learnt from answers alone would be of no use to `check`
        raise InputError(
            f"{settings.nli} has no judge to train. Run `luigi --module pipeline Train --nli {settings.nli}`, "
            "or set the threshold alone with `calibrate`."
        )
    is_judged = np.array([bool(answer.odds) and not answer.is_vetoed for answer in answers])
    settled = np.array([float(not answer.is_vetoed) for answer in answers])
    odds = np.array([min(answer.odds.values(), default=0.0) + answer.slack for answer in answers])

    def chances(join: Join) -> Floats:
        return np.where(is_judged, expit(join.weights["judge"] * odds + join.bias), settled)

    def fitted(rows: Flags) -> Join:
        rows = rows & is_judged
        return calibration([odds[rows]], [truth[rows]]) if len(set(truth[rows])) == 2 else Join()

    before = figures_of(chances(card_of(settings).joins.get(task, Join())), truth, threshold_of(settings, job))
    if reason := too_few_labels(truth, precision):
        return Training(False, reason, before), settings
    if len(set(truth[is_judged])) < 2:
        reason = "Exact checks settle all the right answers or all the wrong ones, so the judge has nothing to learn."
        return Training(False, f"{reason} The model is unchanged.", before), settings

    examples = [_examples(answer, label, task) for answer, label in zip(answers, truth)]
    in_first, adapters = np.array(halves([answer.group for answer in answers], own_schedule().seed)), []
    for adapter, network, unseen in trained_halves(tools, base, examples, in_first):
        adapters.append(adapter)
        for row in np.flatnonzero(unseen & is_judged).tolist():
            odds[row] = _weakest_odds(network, answers[row], task, settings.language_code)

    held_out = np.where(in_first, chances(fitted(~in_first)), chances(fitted(in_first)))
    found, changed = calibrated(settings, job, held_out, truth, precision)
    training = compared(before, found, held_out, truth)
    if not training.applied:
        return training, settings
    return training, with_new_judge(changed, adapters, {task: fitted(is_judged)}, training, "own answers", len(answers))


def _examples(answer: Asked, label: float, task: str) -> list[Example]:
    """Every part of a good answer is good. Of a bad one, the part that the judge doubts most takes the blame."""
    pairs = [] if answer.is_vetoed else sorted(answer.odds, key=answer.odds.__getitem__)
    return [Example(answer.group, *pair, float(label), task) for pair in (pairs if label else pairs[:1])]


def _weakest_odds(network: Network, answer: Asked, task: str, language_code: str) -> float:
    questions = [Question(*pair, task, language_code) for pair in answer.odds]
    return min(opinion.odds for opinion in opinions_of(network, questions)) + answer.slack
