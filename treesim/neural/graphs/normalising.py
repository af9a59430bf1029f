"""Case and accents. A model's other files overrule what its tokenizer.json says about them."""

import json
from pathlib import Path
from typing import Any

from treesim.neural.graphs.checkpoint import Checkpoint
from treesim.neural.prepared import TOKENIZER

_LOWERCASE = {"type": "Lowercase"}


def write_tokenizer(checkpoint: Checkpoint, folder: Path) -> None:
    """It normalises as transformers and sentence-transformers would."""
    tokenizer, options = checkpoint.read_json(TOKENIZER), checkpoint.read_json("tokenizer_config.json", {})
    kind = str(options.get("tokenizer_class") or checkpoint.config["model_type"]).lower()
    if kind.startswith("bert"):
        tokenizer["normalizer"] = _bert_normaliser(options)
    asks_lower_case = kind.startswith("deberta") and options.get("do_lower_case")
    if asks_lower_case or checkpoint.read_json("sentence_bert_config.json", {}).get("do_lower_case"):
        steps = [_LOWERCASE, *filter(None, [tokenizer["normalizer"]])]
        tokenizer["normalizer"] = {"type": "Sequence", "normalizers": steps}
    (folder / TOKENIZER).write_text(json.dumps(tokenizer))


def _bert_normaliser(options: dict[str, Any]) -> dict[str, Any]:
    return {
        "type": "BertNormalizer",
        "clean_text": True,
        "handle_chinese_chars": options.get("tokenize_chinese_chars", True),
        "strip_accents": options.get("strip_accents"),
        "lowercase": options.get("do_lower_case", True),
    }
