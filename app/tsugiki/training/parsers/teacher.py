"""A large tagger and parser on a pretrained encoder. It labels text for the compact networks."""

import logging
from itertools import islice

import numpy as np
import torch
from stanza.models.common.biaffine import DeepBiaffineScorer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import AutoModel, AutoTokenizer

from tsugiki.analysis.parsing.spanning_tree import best_trees
from tsugiki.training.parsers.corpus import DEV, UNLABELLED, Corpus, Indices, batches, training_batches
from tsugiki.training.parsers.recipe import Recipe

log = logging.getLogger(__name__)

WIDTH = 256
MOST_PIECES = 6  # of a word
DROPOUT = 0.25
HEAD_SPEED = 10  # the new layers' learning rate, over the encoder's


class Teacher(nn.Module):
    def __init__(self, recipe: Recipe, treebanks: Corpus) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(recipe.encoder)
        self.encoder = AutoModel.from_pretrained(recipe.encoder, add_pooling_layer=False, dtype=torch.float32)
        self.encoder.get_input_embeddings().requires_grad_(False)
        self.given_tags = {tag: n for n, tag in enumerate(sorted({t.xpos for t in treebanks.types} | {""}))}
        sizes = {column: len(names) for column, names in treebanks.label_names.items()}
        self.given_tag = nn.Embedding(len(self.given_tags), 32)
        self.case = nn.Embedding(3, 16)
        self.treebank = nn.Embedding(len(recipe.treebanks), 16)  # each has conventions of its own
        self.lstm = nn.LSTM(
            2 * self.encoder.config.hidden_size + 64, WIDTH, batch_first=True, bidirectional=True
        )
        self.dropout = nn.Dropout(DROPOUT)
        self.root = nn.Parameter(torch.zeros(1, 1, 2 * WIDTH))
        self.taggers = nn.ModuleDict({tag: nn.Linear(2 * WIDTH, sizes[tag]) for tag in ("upos", "xpos")})
        self.arcs = DeepBiaffineScorer(2 * WIDTH, 2 * WIDTH, WIDTH, 1, dropout=DROPOUT)
        self.relations = DeepBiaffineScorer(2 * WIDTH, 2 * WIDTH, 128, sizes["relations"], dropout=DROPOUT)

    def describe(self, corpus: Corpus) -> Indices:
        """Return a row for each type: its case, its given tag, and its pieces padded with -1."""
        rows = np.full((len(corpus.types), 2 + MOST_PIECES), -1)
        split = self.tokenizer([token.text for token in corpus.types], add_special_tokens=False)["input_ids"]
        space = self.tokenizer.get_vocab().get("▁")
        for row, token, pieces in zip(rows, corpus.types, split, strict=True):
            pieces = [piece for piece in pieces if piece != space][:MOST_PIECES] or [
                self.tokenizer.unk_token_id
            ]
            row[:2] = token.text[0].isupper() + token.text.isupper(), self.given_tags.get(token.xpos, 0)
            row[2 : 2 + len(pieces)] = pieces
        return rows

    def forward(self, words: Indices, lengths: Indices, treebanks: Indices) -> dict[str, Tensor]:
        """Score every tag, head and relation. `words` holds rows of `describe`, by sentence and position."""
        inside = np.arange(words.shape[1]) < lengths[:, None]
        is_piece = (words[..., 2:] >= 0) & inside[..., None]
        last = is_piece.sum(2).cumsum(1)
        first = last - is_piece.sum(2) + 1
        pieces = np.full((len(words), last.max() + 2), self.tokenizer.pad_token_id)
        places = np.arange(pieces.shape[1])
        pieces[(places > 0) & (places <= last[:, -1:])] = words[..., 2:][is_piece]
        pieces[:, 0] = self.tokenizer.cls_token_id
        pieces[np.arange(len(words)), last[:, -1] + 1] = self.tokenizer.sep_token_id

        def tensor(array: np.ndarray) -> Tensor:
            return torch.as_tensor(array, device=self.root.device)

        with torch.autocast("cuda", torch.bfloat16, enabled=self.root.is_cuda):
            encoded = self.encoder(tensor(pieces), tensor(places <= last[:, -1:] + 1)).last_hidden_state
        ends = [encoded.float().take_along_dim(tensor(end)[..., None], 1) for end in (first, last)]
        source = self.treebank(tensor(treebanks))[:, None].expand(-1, words.shape[1], -1)
        hints = [self.case(tensor(words[..., 0])), self.given_tag(tensor(words[..., 1])), source]
        packed = pack_padded_sequence(self.dropout(torch.cat(ends + hints, 2)), torch.tensor(lengths), True)
        states = self.dropout(pad_packed_sequence(self.lstm(packed)[0], True)[0])
        heads = torch.cat([self.root.expand(len(words), -1, -1), states], 1)
        outside = tensor(np.arange(heads.shape[1]) > lengths[:, None])
        return {
            "heads": self.arcs(states, heads).squeeze(3).masked_fill(outside[:, None], -1e4),
            "relations": self.relations(states, heads),
            **{column: tagger(states) for column, tagger in self.taggers.items()},
        }


def _of_heads(relation_scores: Tensor, heads: Tensor) -> Tensor:
    return relation_scores.take_along_dim(heads.clamp(min=0)[..., None, None], 2).squeeze(2)


def train_teacher(recipe: Recipe, corpus: Corpus, device: str) -> Teacher:
    torch.manual_seed(recipe.seed)
    random = np.random.default_rng(recipe.seed)
    schedule = recipe.schedules["teacher"]
    teacher = Teacher(recipe, corpus).to(device).train()
    added = [weights for name, weights in teacher.named_parameters() if not name.startswith("encoder.")]
    groups = [
        {"params": teacher.encoder.parameters()},
        {"params": added, "lr": HEAD_SPEED * schedule.learning_rate},
    ]
    optimizer = torch.optim.AdamW(groups, schedule.learning_rate, betas=(0.9, 0.98), fused=True)
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, schedule.rate_share)
    types, treebanks = teacher.describe(corpus), np.repeat(corpus.groups, corpus.lengths)
    sentences = np.flatnonzero(corpus.groups != DEV)
    stream = training_batches(corpus, sentences, schedule.batch_words, random, recipe.unpunctuated)
    for step, (positions, lengths) in enumerate(islice(stream, schedule.steps), 1):
        words = types[corpus.tokens[positions]]
        words[random.random(len(words)) < recipe.lower_cased, :, 0] = 0
        gold = {
            column: torch.as_tensor(np.where(positions < 0, UNLABELLED, values[positions]), device=device)
            for column, values in corpus.labels.items()
        }
        scores = teacher(words, lengths, treebanks[positions[:, 0]])
        scores["relations"] = _of_heads(scores["relations"], gold["heads"])
        losses = [
            cross_entropy(
                scores[c].flatten(0, 1), gold[c].flatten(), ignore_index=UNLABELLED, reduction="sum"
            )
            for c in gold
        ]
        loss = torch.stack(losses).sum() / lengths.sum()
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(teacher.parameters(), 1.0)
        optimizer.step()
        scheduler.step()
        if step % 500 == 0:
            log.info("teacher step %d: loss %.3f", step, loss.item())
    return teacher.eval()


@torch.no_grad()
def predict(teacher: Teacher, corpus: Corpus, sentences: Indices) -> dict[str, Indices]:
    """Return the corpus's labels, with the teacher's in place of those of `sentences`."""
    labels = {column: values.copy() for column, values in corpus.labels.items()}
    types = teacher.describe(corpus)
    stream = batches(corpus.starts[sentences], corpus.lengths[sentences], 8000, np.random.default_rng(0))
    for positions, lengths in stream:
        scores = teacher(types[corpus.tokens[positions]], lengths, np.zeros_like(lengths))
        arcs = scores.pop("heads").log_softmax(2).cpu().numpy()
        heads = np.zeros_like(positions)
        for length in np.unique(lengths):
            heads[lengths == length, :length] = best_trees(arcs[lengths == length, :length, : length + 1])
        scores["relations"] = _of_heads(
            scores["relations"], torch.as_tensor(heads, device=teacher.root.device)
        )
        best = {"heads": heads} | {column: score.argmax(2).cpu().numpy() for column, score in scores.items()}
        for column, values in best.items():
            labels[column][positions[positions >= 0]] = values[positions >= 0]
    return labels


def label_text(recipe: Recipe, treebanks: Corpus, text: Corpus, device: str) -> None:
    """Train a teacher, and fill in the labels that `text` lacks."""
    teacher = train_teacher(recipe, treebanks, device)
    guessed = predict(teacher, treebanks, np.flatnonzero(treebanks.groups == DEV))
    in_dev = np.repeat(treebanks.groups == DEV, treebanks.lengths)
    right = {column: (guessed[column] == gold)[in_dev] for column, gold in treebanks.labels.items()}
    las = np.mean(right["heads"] & right["relations"])
    log.info("teacher on dev: LAS %.2f, XPOS %.2f", 100 * las, 100 * right["xpos"].mean())
    text.labels = predict(teacher, text, np.flatnonzero(text.labels["heads"][text.starts] == UNLABELLED))
