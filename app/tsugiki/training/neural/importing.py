"""`tsugiki import`: a model folder with a published network, and a statistical model to fall back on."""

import shutil
import zipfile
from pathlib import Path

from tsugiki.engine.engine import Engine
from tsugiki.errors import InputError, ModelError
from tsugiki.model.catalog import model_folder
from tsugiki.model.manifest import file_checksum, open_model, part_path, write_manifest
from tsugiki.model.parts import NEURAL, pack_files, write_part
from tsugiki.model.systems import NeuralSystem
from tsugiki.request.results import Options
from tsugiki.request.segment import Segment
from tsugiki.text.spans import protect
from tsugiki.training.neural.published import Published, read_published
from tsugiki.training.publishing import drafting

# A published network has read far more than the rules have, so it wins unless it fails a check.
_WEIGHTS = {"neural_score": 1.0, "words": 0.8, "by_network": 30.0, "rules_behind": 0.3, "unlinked": -1.0}
_PROBES = {
    "en": [
        "Open {name}.",
        "Send {file} to {user}.",
        "We sold 250 books.",
        "It costs $40.",
        "He was born in 1980.",
    ],
    "ja": [
        "{name}を開きます。",
        "{file}を{user}に送ります。",
        "本を250冊売りました。",
        "値段は40ドルです。",
        "彼は1980年に生まれた。",
    ],
    "zh": ["打开{name}。", "把{file}发给{user}。", "我们卖了250本书。", "价格是40美元。", "他出生于1980年。"],
}


def _card(name: str, published: Published, fallback: Path, credits: list[str]) -> str:
    return "\n".join(
        [
            f"# {name}, imported into Tsugiki",
            "",
            f"The network is under its publisher's licence: {published.licence or 'see their card below'}.",
            f"The statistical parts, which take over where it fails a check, are those of `{fallback.name}`:",
            "",
            *(f"- {credit}" for credit in credits),
            "",
            "## The publisher's card",
            "",
            published.card or "It came with none. Ask the publisher for the licence.",
        ]
    )


def _try_out(folder: Path) -> tuple[int, int]:
    engine = Engine(folder)
    source, target = engine.manifest.source, engine.manifest.target
    segments = [Segment(protect(text, source, target).text) for text in _PROBES[source]]
    return sum(not one.is_fallback for one in engine.translate(segments, Options(NEURAL)).sentences), len(
        segments
    )


def import_network(
    name: str, source: str, target: str, out: Path, fallback: str | None = None
) -> tuple[int, int]:
    """Return in how many trial sentences the network kept placeholders and numbers, and of how many."""
    base = model_folder(fallback or f"{source}-{target}")
    manifest = open_model(base)
    if (manifest.source, manifest.target) != (source, target):
        raise InputError(
            f"{base} translates {manifest.source} into {manifest.target}, not {source} into {target}."
        )
    with drafting(out.resolve()) as folder:
        published, shown = (
            read_published(name, source, target),
            Path(name).name if Path(name).exists() else name,
        )
        for part in manifest.checksums.keys() - {NEURAL}:
            shutil.copyfile(part_path(base, part), part_path(folder, part))
        write_part(part_path(folder, NEURAL), pack_files(published.files), zipfile.ZIP_STORED)
        manifest.checksums[NEURAL] = file_checksum(part_path(folder, NEURAL))
        manifest.neural = NeuralSystem(
            files=list(published.files),
            published=True,
            before=published.before,
            after=published.after,
            weights=_WEIGHTS,
        )
        (folder / "README.md").write_text(_card(shown, published, base, manifest.credits), encoding="utf-8")
        manifest.credits.insert(0, f"Network: {shown}. Licence: {published.licence or 'its own'}.")
        write_manifest(manifest, folder)
        try:
            return _try_out(folder)
        except ModelError as error:
            raise InputError(f"The network in {name} cannot be run: {error.__cause__ or error}") from error
