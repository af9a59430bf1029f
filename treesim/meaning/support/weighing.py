"""What speaks for and against a claim. Each measure is signed so that more is better supported."""

import math
from collections.abc import Sequence

from treesim.meaning.entailment import CrossEncoder
from treesim.meaning.evidence import SETTLED, Evidence, apply_rules
from treesim.meaning.support.case import ClaimCase
from treesim.rule_table import CONFLICT
from treesim.settings import Settings

_ATTEMPTS = 3
_MOST_CLAIMS = 20  # each of many claims gets some slack, but never enough to hide an invention
_INEXACT_RULES = {"claim-contradiction", "not-entailed"}  # they rest on the entailment model alone
_SAME_TOPIC = 0.75  # the share of a claim that a sentence must have, if it is to contradict it
_CONTRADICTS = 2.0  # log-odds
# The measures from which `decide` tells the relation. Entailment is asked one way only.
RELATION = {"related": 0.0, "a_entails": 0.0, "b_entails": 0.0}


def ask_nli(cases: Sequence[ClaimCase], nli: CrossEncoder) -> None:
    """At most three times for a claim, however long its sources are."""
    for attempt in range(_ATTEMPTS):
        undecided = [case for case in cases if not case.is_quoted and case.entailment < 0]
        asked = [(case, premises) for case in undecided if (premises := case.premises(attempt))]
        replies = nli.entail([case.query(premises) for case, premises in asked], at_once=True)
        for (case, premises), (entailment, contradiction) in zip(asked, replies):
            case.hear(premises, entailment, contradiction)


def weigh_claim(case: ClaimCase, claims: int, settings: Settings) -> Evidence:
    """Of one that has heard the entailment model, and is one of so many claims."""
    findings = [] if case.is_quoted else apply_rules(case, "verify", settings)
    has_conflict = any(finding.rule.strength == CONFLICT for finding in findings)
    is_opposed = case.contradiction > _CONTRADICTS and case.share(case.in_evidence) >= _SAME_TOPIC
    measures = {
        "entailment": case.entailment,
        "contradiction": -max(case.contradiction, 0),
        "found": case.share(case.in_sources) - 1 if case.terms else 0.0,
        "structure": case.structure - 1,
        "dossier": float(case.library.has_dossier),
        "claims": math.log(min(claims, _MOST_CLAIMS)),
        **RELATION,
        "related": float(has_conflict or is_opposed),
        SETTLED: math.inf if case.is_quoted else math.nan if case.closest else -math.inf,
    }
    return with_objections(Evidence(measures, findings, case))


def with_objections(evidence: Evidence) -> Evidence:
    """With the measures that follow from its findings."""
    fired = {finding.rule.name for finding in evidence.findings}
    measures = {"objections": -float(bool(fired)), "exact_objections": -float(bool(fired - _INEXACT_RULES))}
    return evidence._replace(measures={**evidence.measures, **measures})
