"""How often the shipped ja-en states the right I or you, written into docs/empty-categories.md."""

from experiments import argument_parser, options_at, publish
from preordering import person_kept
from tsugiki.corpus.reading import read_corpus
from tsugiki.engine.engine import Engine
from tsugiki.paths import SHIPPED_MODELS
from tsugiki.training.finishing import translate_lines

TESTS = ("tatoeba.test", "business.test")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--best", action="store_true", help="measure quality=best too")
    arguments, engine = parser.parse_args(), Engine(SHIPPED_MODELS / "ja-en")
    systems = {name: engine.manifest.choose(name) for name in ("pbmt", "t2s")}
    rows = []
    for name, system in (systems | ({"best": options_at(engine, "best")} if arguments.best else {})).items():
        rows.append([name])
        for test in (arguments.data / "en-ja" / f"{name}.tsv" for name in TESTS):
            sources = [source for source, _ in read_corpus([test], "ja", "en").pairs]
            rows[-1].append(person_kept(test, translate_lines(engine, system, sources)))
    publish("empty-categories.md", "shipped", ["The shipped model", *(f"`{name}`" for name in TESTS)], rows)


if __name__ == "__main__":
    main()
