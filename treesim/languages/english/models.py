"""The names under which other libraries keep their English."""

LANGUAGE = "en"
SPACY_MODEL, SPACY_MODEL_VERSION = "en_core_web_sm", "3.8.0"
# Plain sentences, on which a freshly prepared model must agree with the original.
PROBE_SENTENCES = ("The dog chased the cat.", "Stocks fell sharply in Tokyo on Monday, and nobody knew why.", "Yes")
