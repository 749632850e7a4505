"""What a pretrained encoder of Chinese characters teaches: where words start, and new sentences."""

import logging
import re
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import torch
from torch import Tensor
from transformers import AutoModelForMaskedLM, AutoModelForTokenClassification, AutoTokenizer

from tsugiki.analysis.sentence import Sentence
from tsugiki.analysis.words.chinese import HAN
from tsugiki.core.arrays import Flags, offsets_of
from tsugiki.training.parsers.corpus import Indices, batches
from tsugiki.training.parsers.recipe import Recipe
from tsugiki.training.parsers.segmentation import word_starts

log = logging.getLogger(__name__)

BATCH = 30_000  # characters, when nothing is learnt
LONGEST_GAP = 5  # characters that are rewritten in one place
GAP_RATE = 0.11  # of the places where a gap may open
IGNORED = -100  # the label that transformers' losses skip


class _Characters:
    """Texts as one row of the encoder's numbers, each text between its opening and closing symbols."""

    def __init__(self, encoder: str, texts: Sequence[str], device: str) -> None:
        self.tokenizer = tokenizer = AutoTokenizer.from_pretrained(encoder)
        self.device = device
        self.lengths = np.array([len(text) + 2 for text in texts])
        self.starts = offsets_of(self.lengths)[:-1]
        self.codes = np.frombuffer("".join(f" {text} " for text in texts).encode("utf-32-le"), np.int32)
        known, places = np.unique(self.codes, return_inverse=True)
        self.numbers = np.array(tokenizer.convert_tokens_to_ids([chr(code).lower() for code in known]))[
            places
        ]
        self.numbers[self.starts] = tokenizer.cls_token_id
        self.numbers[self.starts + self.lengths - 1] = tokenizer.sep_token_id

    def batches(self, size: int, random: np.random.Generator) -> Iterator[tuple[Indices, Tensor, Tensor]]:
        """Yield positions, their numbers, and which are no padding."""
        for positions, _ in batches(self.starts, self.lengths, size, random):
            yield positions, self.tensor(self.numbers[positions]), self.tensor(positions >= 0)

    def tensor(self, array: np.ndarray) -> Tensor:
        return torch.as_tensor(array, device=self.device)

    def split(self, values: np.ndarray) -> list[np.ndarray]:
        return [part[1:-1] for part in np.split(values, self.starts[1:])]


@torch.no_grad()
def variations(recipe: Recipe, texts: Sequence[str], device: str) -> list[str]:
    """Rewrite parts of each text, many times over: the treebank's style, with words that it lacks."""
    torch.manual_seed(recipe.seed)
    random = np.random.default_rng(recipe.seed)
    model = AutoModelForMaskedLM.from_pretrained(recipe.encoder).to(device).eval()
    characters = _Characters(recipe.encoder, [*texts] * recipe.variations, device)
    tokenizer = characters.tokenizer
    seen = set(re.findall(f"[{HAN}]", "".join(texts))) & set(tokenizer.get_vocab())
    allowed = np.array([ord(character) for character in sorted(seen)], np.int32)
    numbers = characters.tensor(np.array(tokenizer.convert_tokens_to_ids(sorted(seen))))

    turns = np.zeros(len(characters.codes), np.int64)  # a gap is filled from the left, a character a turn
    for start in np.flatnonzero(random.random(len(turns) - LONGEST_GAP) < GAP_RATE):
        length = random.integers(2, LONGEST_GAP + 1)
        turns[start : start + length] = np.arange(1, length + 1)
    turns[~np.isin(characters.codes, allowed)] = 0
    characters.numbers[turns > 0] = tokenizer.mask_token_id
    codes = characters.codes.copy()
    for positions, batch, inside in characters.batches(BATCH, random):
        for turn in range(1, LONGEST_GAP + 1):
            chosen = (turns[positions] == turn) & (positions >= 0)
            with torch.autocast("cuda", torch.bfloat16, enabled=batch.is_cuda):
                scores = model.cls(model.bert(batch, inside).last_hidden_state[characters.tensor(chosen)])
            drawn = torch.multinomial(scores[:, numbers].float().softmax(1), 1)[:, 0]
            batch[characters.tensor(chosen)] = numbers[drawn]
            codes[positions[chosen]] = allowed[drawn.cpu().numpy()]
    return [text.tobytes().decode("utf-32-le") for text in characters.split(codes)]


def teach_word_starts(
    recipe: Recipe, trees: list[Sentence], texts: Sequence[str], device: str
) -> list[Flags]:
    """Learn the trees' words, and say of each character of each text whether it starts a word."""
    torch.manual_seed(recipe.seed)
    random = np.random.default_rng(recipe.seed)
    schedule = recipe.schedules["segmenter"]
    model = AutoModelForTokenClassification.from_pretrained(recipe.encoder, num_labels=2).to(device).train()
    optimizer = torch.optim.AdamW(model.parameters(), schedule.learning_rate, fused=True)
    scheduler = torch.optim.lr_scheduler.LambdaLR(optimizer, schedule.rate_share)
    gold = _Characters(recipe.encoder, [tree.text for tree in trees], device)
    labels = np.concatenate(
        [[IGNORED, *word_starts(tree), IGNORED] for tree in trees]
    )  # padding reads the last
    stream = (batch for _ in range(schedule.steps) for batch in gold.batches(schedule.batch_words, random))
    for step, (positions, batch, inside) in enumerate(islice(stream, schedule.steps), 1):
        with torch.autocast("cuda", torch.bfloat16, enabled=batch.is_cuda):
            loss = model(batch, inside, labels=gold.tensor(labels[positions])).loss
        optimizer.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        optimizer.step()
        scheduler.step()
        if step % 200 == 0:
            log.info("segmenting teacher step %d: loss %.3f", step, loss.item())

    model.eval()
    plain = _Characters(recipe.encoder, texts, device)
    starts = np.zeros(len(plain.codes), np.bool_)
    for positions, batch, inside in plain.batches(BATCH, random):
        with torch.no_grad(), torch.autocast("cuda", torch.bfloat16, enabled=batch.is_cuda):
            starts[positions[positions >= 0]] = model(batch, inside).logits.argmax(2)[inside].cpu().numpy()
    return plain.split(starts)
