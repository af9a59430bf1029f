"""A tiny, random DeBERTa-v3 entailment model, and pairs on which a user draws a line of their own."""

import json
import random
import shutil
from pathlib import Path


def write_base(like, folder):
    """With the tokenizer and the layout of the model in `like`."""
    import torch
    from transformers import AutoConfig, AutoModelForSequenceClassification

    sizes = {"hidden_size": 32, "pooler_hidden_size": 32, "intermediate_size": 64}
    config = AutoConfig.from_pretrained(
        like, num_hidden_layers=3, num_attention_heads=2, initializer_range=0.2, **sizes
    )
    torch.manual_seed(0)
    AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    shutil.copyfile(Path(like, "tokenizer.json"), folder / "tokenizer.json")
    (folder / "tokenizer_config.json").write_text(json.dumps({"model_max_length": 512}))


def own_pairs(count, seed=0):
    """To this user the colour of a thing does not matter, and who handled it does."""
    people = "farmer doctor pilot teacher lawyer baker sailor painter nurse judge".split()
    things = "boat table guitar bicycle lamp wagon basket ladder clock mirror".split()
    deeds, colours = "sold bought found cleaned repaired".split(), "red green blue white black yellow".split()
    chance, rows = random.Random(seed), []
    for number in range(count):
        (who, other), (colour, new), is_same = chance.sample(people, 2), chance.sample(colours, 2), number % 2
        sentence = f"The {{}} {chance.choice(deeds)} the {{}} {chance.choice(things)}."
        changed = sentence.format(who, new) if is_same else sentence.format(other, colour)
        rows.append((sentence.format(who, colour), changed, is_same))
    return rows
