"""The stage that trains the neural backend. PyTorch is imported only when it runs."""

import importlib.util
from collections.abc import Iterator
from functools import partial

from tsugiki.analysis.source import Depth
from tsugiki.backends.neural.backend import SOURCE_PIECES, TARGET_PIECES, read_files
from tsugiki.backends.neural.word_pieces import WordPieces
from tsugiki.backends.search.lexicon import Lexicon
from tsugiki.engine.rescoring.second_opinion import RULES_FIRST, STARTING_WEIGHTS
from tsugiki.errors import InputError
from tsugiki.model.catalog import model_folder
from tsugiki.model.loading import Model
from tsugiki.model.parts import NEURAL, pack_files
from tsugiki.model.systems import NeuralSystem
from tsugiki.politeness.register import register_of
from tsugiki.text.spans import protect
from tsugiki.training.alignment.aligned_pairs import aligned_pairs
from tsugiki.training.data.bitext import read_targets
from tsugiki.training.data.corpus import Corpus
from tsugiki.training.draft import Draft
from tsugiki.training.neural.examples import Example, Examples, learn_pieces
from tsugiki.training.neural.neighbours import with_neighbours
from tsugiki.training.stages import Shards, fingerprint, load_arrays, save_arrays
from tsugiki.training.work import Parts, Work

_TERM_WEIGHT = 0.2  # at most: a network learns little of sentences from lists of names and words
_RATE, _FURTHER_RATE = 0.003, 0.0005
_EMPTY_CATEGORIES = ("*pro", "*T*")


def starting_point(work: Work) -> Model | None:
    """Return the model whose network a run goes on from. Refuse a run that could not train one."""
    run = work.run
    if NEURAL not in run.settings.backends:
        return None
    if not importlib.util.find_spec("torch"):
        raise InputError("Training the neural backend needs PyTorch. Run: pip install 'tsugiki[neural]'")
    if not run.settings.neural_start:
        return (
            work.base.model
            if work.base and work.base.manifest.neural and not work.base.manifest.neural.published
            else None
        )
    start = Model(model_folder(run.settings.neural_start))
    manifest = start.manifest
    if (
        not manifest.neural
        or manifest.neural.published
        or (manifest.source, manifest.target) != (run.source, run.target)
    ):
        raise InputError(f"{start.folder} has no {run.source} to {run.target} network that Tsugiki trained.")
    return start


def _examples(work: Work, corpus: Corpus, links: Shards) -> Iterator[Example]:
    for source, target, linked, kind, weight, is_term, lemmas in aligned_pairs(corpus, links):
        spoken = {at: None for at, word in enumerate(source) if not word.startswith(_EMPTY_CATEGORIES)}
        places = {at: place for place, at in enumerate(spoken)}
        register = register_of("".join(target)) if work.run.target == "ja" and not is_term else None
        yield Example(
            [source[at] for at in spoken],
            target,
            [(places[at], place) for at, place in linked if at in places],
            # Text of no kind is marked too, or the network would take a lack of tags to ask for its style.
            list(filter(None, (kind or "-", register))),
            min(weight, _TERM_WEIGHT) if is_term else weight,
            [lemmas[at] for at in spoken],
        )


def _dev_examples(work: Work) -> Iterator[Example]:
    """They have no links, so those with markers are left out."""
    run, reader = work.run, work.reader
    dev = [pair for _, pairs in work.inputs.dev_sets for pair in pairs]
    sources = reader.source_analyzer().analyze(
        [protect(text, run.source, run.target).text for text, _ in dev], Depth.TAGS
    )
    expected = [protect(text, run.target, run.source).text for _, text in dev]
    targets = read_targets(expected, run.target, reader.endings_apart, tagged=False)
    return (
        Example(one.sentence.words, other.words, lemmas=one.sentence.lemmas)
        for one, other in zip(sources, targets, strict=True)
    )


def train_network(work: Work, corpus: Corpus, links: Shards, draft: Draft) -> Parts:
    """A run takes hours, so its checkpoint is named by the corpus and the settings, and not by the code."""
    settings, stages, start = work.run.settings, work.stages, starting_point(work)
    manifest = draft.manifest
    if NEURAL not in settings.backends or NEURAL in manifest.checksums:
        return
    import torch

    from tsugiki.training.neural.conversion import WEIGHTS_FILE, export, restore
    from tsugiki.training.neural.fitting import Fitting, Schedule
    from tsugiki.training.neural.transformer import Shape, Transformer

    own = {name: value for name, value in settings if name.startswith("neural_") and name != "neural_beam"}
    inputs = [
        *(standing for _, standing in work.inputs.corpora),
        own,
        settings.seed,
        start and start.manifest.checksum,
    ]
    name = f"neural-{fingerprint([fingerprint(work.inputs.pairs()), inputs])[:20]}"
    examples = partial(_examples, work, corpus, links)
    torch.manual_seed(settings.seed)
    if start and start.manifest.neural:
        files = read_files(start, start.manifest.neural)
        models = files[SOURCE_PIECES], files[TARGET_PIECES]
    else:
        if not (kept := stages.folder / f"{name}.npz").exists():
            learnt = learn_pieces(examples(), settings.neural_vocabulary)
            save_arrays(kept, pack_files(dict(zip((SOURCE_PIECES, TARGET_PIECES), learnt, strict=True))))
        arrays = load_arrays(kept)
        models = arrays[SOURCE_PIECES].tobytes(), arrays[TARGET_PIECES].tobytes()
    spelling = WordPieces(*models, draft.engine().model.shared(Lexicon).best)
    pieces = spelling.vocabularies()
    shape = Shape(
        len(pieces[0]) - len(pieces[1]), len(pieces[1]), settings.neural_width, *settings.neural_layers
    )
    dropout = settings.neural_dropout
    network = restore(files[WEIGHTS_FILE], dropout) if start else Transformer(shape, dropout)
    rate = settings.neural_rate or (_FURTHER_RATE if start else _RATE)
    schedule = Schedule(settings.neural_passes, settings.neural_batch, rate, settings.seed)
    fitting = Fitting(network, schedule, stages.folder / f"{name}.pt")
    with (
        stages.scratch() as one,
        stages.scratch() as other,
        stages.progress("Training the neural network") as advance,
    ):
        corpus_examples = Examples(with_neighbours(examples()), spelling, one, settings.seed)
        fitting.run(
            corpus_examples,
            Examples(_dev_examples(work), spelling, other, settings.seed),
            stages.say,
            advance,
        )
    for path in stages.folder.glob("neural-*") if work.run.stages is None else ():
        if path.stem != name:
            path.unlink()
    files = export(network, *pieces) | dict(zip((SOURCE_PIECES, TARGET_PIECES), models, strict=True))
    manifest.neural = NeuralSystem(
        files=list(files),
        beam=settings.neural_beam,
        weights=dict(RULES_FIRST if work.base else STARTING_WEIGHTS),
    )
    yield NEURAL, pack_files(files)
