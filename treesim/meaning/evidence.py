"""All that is known of a pair, and its form as the columns that a stage of the pipeline keeps."""

from collections.abc import Mapping, Sequence
from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from treesim.config.rules import CONFLICT, RULES, Rule
from treesim.config.settings import Settings
from treesim.kernels.leaves import Floats
from treesim.kernels.protocol import Parts
from treesim.meaning.comparison import Comparison, Edit

# The measure that holds the log-odds where no weight has a say, as for identical texts. Elsewhere it is NaN.
SETTLED = "settled"
# The measure that is 0 for a freely reworded pair, in which no rule is right often enough to overrule.
IS_CLOSE = "is_close"


class Finding(NamedTuple):
    rule: Rule
    edit: Edit


class Evidence(NamedTuple):
    measures: Mapping[str, float]  # those that a profile weighs, SETTLED and IS_CLOSE
    findings: Sequence[Finding]
    comparison: Comparison | None = None  # from which the reasons are worded; a stage does not keep it
    relation: str = ""  # the judge's, of texts that are related

    @property
    def has_conflict(self) -> bool:
        is_close = self.measures.get(IS_CLOSE, True)
        return bool(is_close) and any(finding.rule.strength == CONFLICT for finding in self.findings)

    def without(self, rule: Rule) -> "Evidence":
        return self._replace(findings=[finding for finding in self.findings if finding.rule != rule])


def apply_rules(comparison: Comparison, job: str, settings: Settings) -> list[Finding]:
    rules = (rule for rule in RULES if rule.code and job in rule.jobs and rule.name not in settings.rules_off)
    if comparison.is_translation:
        rules = (rule for rule in rules if rule.reads_translations)
    return [Finding(rule, edit) for rule in rules for edit in resolve_name(rule.function)(comparison)]


def as_columns(cases: Sequence[Evidence]) -> dict[str, Floats]:
    rows = [case.measures for case in cases]
    columns = {name: np.array([row[name] for row in rows], float) for name in rows[0]}
    fired = [{finding.rule.name for finding in case.findings} for case in cases]
    return columns | {rule.column: np.array([rule.name in names for names in fired], float) for rule in RULES}


def from_columns(columns: Parts) -> list[Evidence]:
    rows = (dict(zip(columns, values)) for values in zip(*(column.tolist() for column in columns.values())))
    return [Evidence(row, [Finding(rule, Edit()) for rule in RULES if row[rule.column]]) for row in rows]
