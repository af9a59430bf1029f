"""Six real Stanza models, trained in seconds to memorise a few sentences.

This goes through Stanza's training entry points, which are not a stable interface.
"""

import contextlib
import io
import json
import logging
from types import SimpleNamespace
from unittest import mock

# Each sentence's tree, and its words' heads and relations.
TREEBANK = {
    "The baker sells bread.": (
        "(S (NP (DT The) (NN baker)) (VP (VBZ sells) (NP (NN bread))) (. .))",
        "2/det 3/nsubj 0/root 3/obj 3/punct",
    ),
    "A pilot waits in the hall.": (
        "(S (NP (DT A) (NN pilot)) (VP (VBZ waits) (PP (IN in) (NP (DT the) (NN hall)))) (. .))",
        "2/det 3/nsubj 0/root 6/case 6/det 3/obl 3/punct",
    ),
    "Horses don't fly.": (
        "(S (NP (NNS Horses)) (VP (VBP do) (RB n't) (VP (VB fly))) (. .))",
        "4/nsubj 4/aux 4/advmod 0/root 4/punct",
    ),
    "The nurse (Ida) buys a lamp.": (
        "(S (NP (NP (DT The) (NN nurse)) (PRN (-LRB- -LRB-) (NP (NNP Ida)) (-RRB- -RRB-)))"
        " (VP (VBZ buys) (NP (DT a) (NN lamp))) (. .))",
        "2/det 6/nsubj 4/punct 2/appos 4/punct 0/root 8/det 6/obj 6/punct",
    ),
    "Pilots don't sell lamps.": (
        "(S (NP (NNS Pilots)) (VP (VBP do) (RB n't) (VP (VB sell) (NP (NNS lamps)))) (. .))",
        "4/nsubj 4/aux 4/advmod 0/root 4/obj 4/punct",
    ),
    "A horse waits.": ("(S (NP (DT A) (NN horse)) (VP (VBZ waits)) (. .))", "2/det 3/nsubj 0/root 3/punct"),
}
_TAGGER_SIZE = """--lang en --no_char --hidden_dim 32 --deep_biaff_hidden_dim 16 --word_emb_dim 8 --tag_emb_dim 8
    --transformed_dim 16 --num_layers 1 --dropout 0 --word_dropout 0 --optim adam --lr 0.02 --no_second_optim
    --augment_nopunct 0 --max_steps 60 --eval_interval 60"""


def _write_treebank(folder):
    from treesim.parsing.brackets import read_trees

    lines, words = [], set()
    for text, (tree, arcs) in TREEBANK.items():
        parse = read_trees(tree, "treebank")[0][1]
        lines.append(f"# text = {text}")
        for number, (word, pos, tag, arc) in enumerate(zip(parse.words, parse.pos, parse.tags, arcs.split()), 1):
            if parse.words[number : number + 1] == ["n't"]:
                lines.append(f"{number}-{number + 1}\t{word}n't" + "\t_" * 8)
            features = "Number=Plur" if tag == "NNS" else "_"
            lines.append("\t".join([str(number), word, word.lower(), pos, tag, features, *arc.split("/"), "_", "_"]))
        lines.append("")
        words.update(parse.forms())
    (folder / "bank.conllu").write_text("\n".join(lines) + "\n")
    (folder / "bank.txt").write_text("".join(f"{text}\n\n" for text in TREEBANK))
    (folder / "bank.mrg").write_text("".join(f"(ROOT {tree})\n" for tree, _ in TREEBANK.values()))
    return sorted(words)


@contextlib.contextmanager
def _exact_match_scorer(**_):
    """Stands in for the Java program with which the constituency trainer scores itself."""

    def process(results):
        share = sum(result.gold == result.predictions[0].tree for result in results) / len(results)
        return SimpleNamespace(f1=share, treeF1=[], HasField=lambda _: False)

    yield SimpleNamespace(process=process)


def train(folder):
    """Lay the models out in `folder` as a download would."""
    import torch
    from stanza.models import constituency_parser, lemmatizer, mwt_expander, parser, tagger, tokenizer
    from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
    from stanza.utils.datasets import prepare_tokenizer_data

    vocabulary = PretrainedWordVocab(_write_treebank(folder), lower=True)
    table = torch.randn(len(vocabulary), 16, generator=torch.Generator().manual_seed(0))
    Pretrain(vocab=vocabulary, emb=table).save(str(folder / "en/pretrain/tiny.pt"))
    data, vectors = ("--train_file bank.conllu --eval_file bank.conllu", "--wordvec_pretrain_file en/pretrain/tiny.pt")
    trainings = {
        "tokenize": (
            tokenizer,
            """--lang en --emb_dim 16 --hidden_dim 16 --steps 120 --eval_steps 120 --batch_size 8 --lr0 0.02
            --dropout 0 --unit_dropout 0.1 --feat_unit_dropout 0 --txt_file bank.txt --label_file labels
            --mwt_json_file mwt.json --dev_txt_file bank.txt --dev_label_file labels --dev_conll_gold bank.conllu""",
        ),
        "mwt": (mwt_expander, f"--lang en --dict_only {data} --gold_file bank.conllu"),
        "pos": (tagger, f"{_TAGGER_SIZE} --composite_deep_biaff_hidden_dim 8 {data} {vectors}"),
        "lemma": (lemmatizer, f"--dict_only {data}"),
        "depparse": (parser, f"{_TAGGER_SIZE} --no_checkpoint {data} {vectors}"),
        "constituency": (
            constituency_parser,
            f"""--retag_method xpos --no_multistage --no_checkpoint --no_condense_output_layers --hidden_size 32
            --delta_embedding_dim 8 --num_lstm_layers 1 --optim adamw --learning_rate 0.01 --learning_weight_decay 0
            --word_dropout 0 --predict_dropout 0 --lstm_input_dropout 0 --oracle_frequency 0 --epochs 12
            --epoch_size 32 --train_batch_size 8 --train_file bank.mrg --eval_file bank.mrg {vectors}""",
        ),
    }
    with contextlib.ExitStack() as stack:
        stack.enter_context(contextlib.chdir(folder))
        stack.enter_context(contextlib.redirect_stderr(io.StringIO()))
        trainer = "stanza.models.constituency"
        stack.enter_context(mock.patch(f"{trainer}.parser_training.EvaluateParser", _exact_match_scorer))
        stack.enter_context(mock.patch(f"{trainer}.retagging.build_retag_pipeline", return_value=None))
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        stack.callback(logging.disable, logging.NOTSET)
        torch.set_num_threads(1)
        logging.disable(logging.WARNING)
        prepare_tokenizer_data.main(["bank.txt", "bank.conllu", "-o", "./labels", "-m", "./mwt.json"])
        for name, (module, flags) in trainings.items():
            (folder / "en" / name).mkdir()
            module.main(f"{flags} --shorthand en_tiny --device cpu --save_dir en/{name} --save_name tiny.pt".split())

    needs_vectors = {"dependencies": [{"model": "pretrain", "package": "tiny"}]}
    english = {
        name: {"tiny": needs_vectors if name in ("pos", "depparse", "constituency") else {}}
        for name in [*trainings, "pretrain"]
    }
    english |= {"lang_name": "English", "packages": {"default": dict.fromkeys(trainings, "tiny")}}
    (folder / "resources.json").write_text(json.dumps({"en": english}))
