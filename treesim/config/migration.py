"""Settings that were stored before verdicts had a trained judge, as they are applied now. The file is left alone."""

from collections.abc import Mapping
from typing import Any

from treesim.common.hashing import digest
from treesim.config.profiles import DEFAULT_NLI
from treesim.config.settings import OPTIONS

SETTINGS_VERSION = 2
# Version 1's defaults. Each is stricter when it is higher.
_THRESHOLDS = {"same_from": 0.7, "different_below": 0.3, "reworded_from": 0.85, "pass_from": 0.5, "supported_from": 0.5}
_BARS = {"synonym_from": 0.7, "harmless_from": 3.0}
# Digests of the weights that came with treesim. Every saved model spells them out, and they are nothing of the user's.
_SHIPPED_WEIGHTS = {
    "check_": "389c87f0015b 43b7f4c8e63a 054f6d2a47c1 174feec14e54 1a8a60ba1bd9 0e25e55f1386 682d451a0f7c".split(),
    "grade_": "da9c09b926e1 8f82c06d167c 03896f738480 fb17b170489a".split(),
    "verify_": "80eda2645ab5 4f53cda18c2b 7b60843fd896".split(),
}
_WEIGHT = tuple(_SHIPPED_WEIGHTS)
_RULES = frozenset(
    """bound question-word yes-no-question modal-force modal tense plural quantifier before-after connective
    clause-roles and-or preposition person only-scope only negation-scope negation list-item clause modifier extra-words
    replacement unaccounted roles translated-modal translated-qualifier translated-quantifier translated-connective
    translated-tense translated-negation translated-figure translated-content quantity-sense date-sense refusal
    yes-or-no missing-figure conclusion denial aside rival guesses claim-date claim-negation claim-roles
    claim-opposite denied-field empty-field new-figure new-date new-name own-experience claim-contradiction
    not-entailed""".split()
)


def names_what_is_gone(table: Mapping[str, Any]) -> bool:
    """By this a config without a version is known to be of version 1."""
    return any(name.startswith(_WEIGHT) or name in _BARS for name in table) or not _RULES.isdisjoint(_rules_off(table))


def from_version_1(table: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The settings to apply, and those of the user's own that cannot be."""
    applied, not_applied = dict(table), dict[str, Any]()
    for prefix, shipped in _SHIPPED_WEIGHTS.items():
        weights = {name: applied.pop(name) for name in table if name.startswith(prefix)}
        if digest(sorted((name, value) for name, value in weights.items() if value))[:12] not in shipped:
            not_applied |= weights
    for name, default in _BARS.items():
        if applied.pop(name, default) != default:
            not_applied[name] = table[name]
    for name, default in _THRESHOLDS.items():
        # A looser threshold relied on the rules' doubts to stop what it let through.
        if isinstance(value := table.get(name), int | float) and value <= default:
            del applied[name]
            if value < default:
                not_applied[name] = value
    if isinstance(stricter := applied.get("same_from"), int | float):  # which was `lookup`'s threshold too
        applied.setdefault("lookup_from", max(stricter, OPTIONS["lookup_from"].default))
    if gone := [rule for rule in _rules_off(table) if rule in _RULES]:
        applied["rules_off"] = [rule for rule in _rules_off(table) if rule not in _RULES]
        not_applied["rules_off"] = gone
    if (table.get("vectors"), table.get("nli")) == ("wordllama", DEFAULT_NLI):
        applied.setdefault("judge", "fast")
    return applied, not_applied


def _rules_off(table: Mapping[str, Any]) -> list[str]:
    given = table.get("rules_off", [])
    return list(map(str, given)) if isinstance(given, list) else str(given).replace(",", " ").split()


def notice(name: object, not_applied: Mapping[str, Any]) -> str:
    named = [f"{setting} = {value}" for setting, value in not_applied.items() if not setting.startswith(_WEIGHT)]
    if weights := [setting for setting in not_applied if setting.startswith(_WEIGHT)]:
        named.append(f"the tuned weights {', '.join(weights)}")
    return (
        f"{name} is from before verdicts had a trained judge. Not applied: {'; '.join(named)}. With your labelled "
        "rows, `treesim calibrate` sets new thresholds, and `treesim train` takes the place of tuned weights and of "
        f"rules that were switched off. To apply a looser threshold anyway, give it with --set, or in a config of "
        f"version = {SETTINGS_VERSION}."
    )
