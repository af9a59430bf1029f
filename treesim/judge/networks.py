"""The networks that settings name: a cross-encoder, or a judge."""

import json
from dataclasses import replace
from pathlib import Path

from treesim.common.hashing import sha256
from treesim.config.judges import adapter_file, card_of
from treesim.config.profiles import known_model
from treesim.config.resources import Resource
from treesim.config.settings import NO_JUDGE, Settings
from treesim.errors import InputError, UnavailableError
from treesim.neural.hub import fetch_model, revision_of


def fetch_cross_encoder(settings: Settings, setting: str, may_download: bool = True) -> Resource:
    """`setting` is "nli" or "cross_encoder"."""
    advice = f"Nothing weaker takes its place. Try again online, or set `{setting}` to a folder that holds it."
    name, revision = getattr(settings, setting), getattr(settings, f"{setting}_revision")
    model = fetch_model(f"{setting} model", name, revision, advice=advice, may_download=may_download)
    if model.location:
        label_places(model)
    return replace(model, in_integers=settings.int8 and setting == "nli")


def fetch_judge(settings: Settings, may_download: bool = True) -> Resource:
    card = card_of(settings)
    if known_model(settings.nli) != card.base or settings.nli == card.base:  # or else `nli` is a copy in a folder
        settings = replace(settings, nli=card.base, nli_revision=card.revision)
    base = replace(fetch_cross_encoder(settings, "nli", may_download), in_integers=card.int8)
    if not card.has_adapter:
        return base
    # A pinned revision can give way to another, whose weights the adapter does not fit.
    if card.revision and revision_of(base) not in ("", card.revision) and known_model(base.location) != card.base:
        raise UnavailableError(
            f"The judge {settings.judge} was trained on revision {card.revision} of {card.base}, which cannot be had. "
            "Try again online, or set `nli` to a folder that holds it."
        )
    return replace(base, adapter=settings.judge, adapter_hash=sha256(adapter_file(settings.judge)))


def fetch_network(settings: Settings, setting: str, may_download: bool = True) -> Resource:
    """`setting` is "judge", "nli" or "cross_encoder"."""
    if setting == "judge":
        return fetch_judge(settings, may_download)
    return fetch_cross_encoder(settings, setting, may_download)


def require_verdicts(settings: Settings) -> str:
    """Refuse a model that can give none. Returns a warning, if its network has no judge."""
    if not settings.kernel_entry.has_penalties:
        raise InputError(
            f"Verdicts need the aligned scorer, not {settings.kernel}. Use `default`, `fast` or `careful`."
        )
    if settings.judge != NO_JUDGE:
        return ""
    advice = f"To train one, run `luigi --module pipeline Train --model default --nli {settings.nli}`."
    return f"{settings.nli} has no judge, so verdicts rest on its own odds. {advice}"


def label_places(model: Resource) -> tuple[int, int | None]:
    """Among the logits, those of entailment (or of the one score) and of contradiction."""
    config = json.loads(Path(model.location, "config.json").read_bytes())
    labels = config.get("id2label", {})
    places = {name.lower()[:6]: int(place) for place, name in labels.items()}
    if model.kind == "cross_encoder model" and len(labels) == 1:
        return 0, None
    if model.kind == "nli model" and "entail" in places:
        return places["entail"], places.get("contra")
    wanted = "a label `entailment`" if model.kind == "nli model" else "one label"
    raise InputError(
        f"{model.identity} cannot serve as the {model.kind}, which needs {wanted} in its config. "
        f"Its `id2label` has {', '.join(labels.values()) or 'none'}."
    )
