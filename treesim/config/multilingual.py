"""The settings with which an English model reads texts in other languages."""

from functools import lru_cache

from treesim.config.presets import load_settings
from treesim.config.settings import OPTIONS, Settings

_PRESET, _ENGLISH_PRESETS = "multilingual", ("default", "fast")
_OF_NETWORKS = ("Embed", "Entail", "Judge")


@lru_cache(maxsize=16)
def multilingual_settings(settings: Settings) -> Settings:
    """The preset's networks and what was fitted for them, and otherwise the user's own choices."""
    preset, english = load_settings(_PRESET), [load_settings(name).as_dict() for name in _ENGLISH_PRESETS]
    taken = {
        name: value
        for name, value in preset.as_dict().items()
        if OPTIONS[name].stage in _OF_NETWORKS or getattr(settings, name) in [each[name] for each in english]
    }
    if settings.has_own_judge:  # whose thresholds say nothing of another judge, unless they are stricter
        thresholds = preset.in_effect("Check", "Grade", "Verify")
        taken |= {name: max(getattr(settings, name), getattr(preset, name)) for name in thresholds}
    return settings.changed(**taken | {"language": preset.language})
