"""Similarity scores, and why a pair got its own."""

from collections.abc import Sequence

import numpy as np

from treesim.analysis.shards import each_shard
from treesim.analysis.toolkit import Toolkit
from treesim.config.settings import Settings
from treesim.errors import PartialResultsError
from treesim.jobs.routing import by_language, picked, require_models
from treesim.kernels.corpus import Pairs
from treesim.kernels.explaining import explain
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import Scorer, score
from treesim.kernels.shard import Shard, score_shard
from treesim.languages.routing import is_foreign_row
from treesim.parsing.parse import Text, plain
from treesim.parsing.reading import Reading
from treesim.results.explanation import Explanation


def score_pairs(tools: Toolkit, a: Sequence[Text], b: Sequence[Text]) -> Floats:
    """Each pair by the networks for its language."""

    def scored(toolkit: Toolkit, rows: list[int]) -> Floats:
        return score_with(toolkit, picked(a, rows), picked(b, rows))

    try:
        return np.array(by_language(tools, list(zip(a, b)), scored), float)
    except PartialResultsError as error:
        raise PartialResultsError(np.array(error.results, float), error.failures) from None


def score_with(tools: Toolkit, a: Sequence[Text], b: Sequence[Text]) -> Floats:
    """Every pair by this toolkit's own networks."""

    def scores(shard: Shard, _: list[Reading]) -> Floats:
        return tools.workers.call(score_shard, shard, tools.settings, (), tools.workers.within_call).scores.ravel()

    return np.concatenate([np.empty(0), *each_shard(tools, scores, a, b, tools.settings.scoring_network)])


def explain_pair(tools: Toolkit, a: Text, b: Text) -> Explanation:
    return by_language(tools, [(a, b)], lambda toolkit, _: [explain_with(toolkit, a, b)])[0]


def explain_with(tools: Toolkit, a: Text, b: Text) -> Explanation:
    def explained(shard: Shard, readings: list[Reading]) -> Explanation:
        parses = [reading.parse for reading in readings]
        return explain(shard.pairs(), parses, tools.settings).showing(plain(a), plain(b))

    return next(each_shard(tools, explained, [a], [b], tools.settings.scoring_network))


def in_own_language(tools: Toolkit, texts: Sequence[Text], pairs: Sequence[tuple[int, int, float]]) -> list[float]:
    """The scores of these pairs of a corpus. If its encoder is English, those in other languages get new ones."""
    scores = [score for *_, score in pairs]
    rows = [(texts[first], texts[second]) for first, second, _ in pairs] if tools.settings.routes else []
    if foreign := [place for place, row in enumerate(rows) if is_foreign_row(list(map(plain, row)))]:
        a, b = zip(*picked(rows, foreign))
        for place, value in zip(foreign, score_with(require_models(tools.multilingual, [*a, *b]), a, b).tolist()):
            scores[place] = value
    return scores


def scorer(tools: Toolkit, settings: Settings, left: Sequence[Text], right: Sequence[Text]) -> Scorer:
    """For pairs of two corpora with these texts."""

    def scores(pairs: Pairs, wanted: float = 0) -> Floats:
        if not settings.scoring_network:
            return score(pairs, settings, tools.workers.count)
        found = np.ones(len(pairs.left))
        if settings.kernel_entry.has_penalties:  # entailment only lowers the trees' score
            found = score(pairs, settings.changed(entailment=0), tools.workers.count)
        rows = np.flatnonzero(found >= wanted)
        found[rows] = score_with(tools, [left[s] for s in pairs.left[rows]], [right[t] for t in pairs.right[rows]])
        return found

    return scores
