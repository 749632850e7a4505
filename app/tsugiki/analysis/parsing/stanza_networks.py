"""Stanza's own trainers, set up for our compact networks. Importing this loads PyTorch."""

import logging
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from stanza.models import parser, tagger
from stanza.models.depparse.trainer import GraphTrainer
from stanza.models.pos.trainer import Trainer as TaggerTrainer
from stanza.models.pos.vocab import CharVocab, FeatureVocab, MultiVocab, WordVocab

from tsugiki.analysis.parsing.vocabulary import RESERVED

logging.getLogger("stanza").setLevel(logging.WARNING)  # importing its trainers sets DEBUG

# The ONNX graphs implement the networks that these switches leave.
_COMMON = ["--no_char", "--no_pretrain", "--optim", "adam", "--beta2", "0.98", "--augment_nopunct", "0"]
_TAGGER = ["--share_hid"]
_PARSER = ["--no_ufeats", "--no_linearization", "--no_distance", "--weight_decay", "0"]


def _vocab(entries: list[str]) -> WordVocab:
    return WordVocab([[(entry,) for entry in entries[len(RESERVED) :]]])  # equal counts keep their order


def _numbered(entries: list[str]) -> WordVocab:
    return _vocab([str(number) for number in range(len(entries))])


def new_trainer(
    network: str, options: dict[str, Any], vocabularies: dict[str, list[str]], device: str
) -> TaggerTrainer | GraphTrainer:
    """Return a trainer with an untrained "tagger" or "parser".

    It knows words and details by their numbers in decimal, because Stanza rewrites some words as it reads.
    """
    vocab = MultiVocab(
        {
            "char": CharVocab([[("0",)]]),
            "feats": FeatureVocab([[("_",)]]),
            "word": _numbered(vocabularies["words"]),
            "lemma": _numbered(vocabularies["details"]),
            "upos": _vocab(vocabularies["upos"]),
            "xpos": _vocab(vocabularies["xpos"]),
            "deprel": _vocab(vocabularies["relations"]),
        }
    )
    common = [*_COMMON, "--shorthand", "tsugiki", "--device", device]
    if network == "tagger":
        return TaggerTrainer(tagger.parse_args(common + _TAGGER) | options, vocab, device=device)
    return GraphTrainer(parser.parse_args(common + _PARSER) | options, vocab, device=device)


def load_weights(trainer: TaggerTrainer | GraphTrainer, weights: dict[str, NDArray[np.float32]]) -> None:
    """Take weights from our graphs, which lack those that only training uses."""
    trainer.model.load_state_dict(
        {name: torch.from_numpy(array) for name, array in weights.items()}, strict=False
    )
