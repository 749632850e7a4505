"""`tsugiki memory` and `tsugiki glossary`, which have the same commands."""

import json
from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from tsugiki.cli import options
from tsugiki.cli.writing import output
from tsugiki.errors import InputError

if TYPE_CHECKING:
    from tsugiki.memory.store.records import Kind, Unit
    from tsugiki.memory.store.shelf import Shelf

Name = Annotated[str, Argument(metavar="NAME", help="Its name. 'default' applies wherever none is named.")]
Owner = Annotated[
    str | None,
    Option("--owner", metavar="OWNER", help="Whose it is; by default TSUGIKI_OWNER, or else 'local'."),
]
AnySource = Annotated[str | None, Option("--source", "-s", metavar="LANG", help="en, ja or zh.")]
AnyTarget = Annotated[str | None, Option("--target", "-t", metavar="LANG", help="en or ja.")]
AsJson = Annotated[bool, Option("--json", help="Print a JSON object on each line.")]


def _shelf(kind: "Kind", owner: str | None) -> "Shelf":
    from tsugiki.memory.store.address import database_address
    from tsugiki.memory.store.library import Library
    from tsugiki.memory.store.records import own_name

    return Library(database_address()).shelf(own_name(owner), kind)


def _print_units(units: "list[Unit]", as_json: bool) -> None:
    for unit in units:
        if as_json:
            print(
                json.dumps(unit._asdict() | {"created": f"{unit.created.isoformat()}Z"}, ensure_ascii=False)
            )
        else:
            print(unit.id, f"{unit.source}-{unit.target}", unit.text, unit.translation, sep="\t")


def _add_reading_commands(commands: Typer, kind: "Kind") -> None:
    @commands.command("list")
    def list_all(owner: Owner = None, as_json: AsJson = False) -> None:
        """List those that are stored, with their sizes."""
        for each in _shelf(kind, owner).collections():
            sizes = {f"{source}-{target}": size for (source, target), size in each.sizes}
            if as_json:
                print(json.dumps({"name": each.name, "units": sizes}, ensure_ascii=False))
            else:
                print(each.name, ", ".join(f"{n:,} {pair}" for pair, n in sizes.items()) or "empty", sep="\t")

    @commands.command()
    def search(
        name: Name,
        words: Annotated[str, Argument(metavar="[WORDS]", help="What either side must hold.")] = "",
        source: AnySource = None,
        target: AnyTarget = None,
        limit: Annotated[int, Option(min=1, max=10**9, metavar="N", help="The most to show.")] = 50,
        owner: Owner = None,
        as_json: AsJson = False,
    ) -> None:
        """Show units and their ids, newest first."""
        from tsugiki.request.stored import languages_named

        found = _shelf(kind, owner).search(name, words, *languages_named(source, target), limit=limit)
        _print_units(found, as_json)

    @commands.command("export")
    def export_file(
        name: Name,
        out: Annotated[
            Path | None, Option("--out", "-o", metavar="FILE", help="Write here, not to standard output.")
        ] = None,
        format: Annotated[
            Literal["tmx", "tbx", "csv"] | None,
            Option(help="By default, as --out says; or tmx for a memory and tbx for a glossary."),
        ] = None,
        source: AnySource = None,
        target: AnyTarget = None,
        owner: Owner = None,
    ) -> None:
        """Write the units as a file."""
        from tsugiki.memory.store.exporting import FORMATS, export
        from tsugiki.request.stored import languages_named

        out = None if str(out) == "-" else out
        chosen = format or (out.suffix[1:].lower() if out else "") or FORMATS[kind][0]
        pieces = export(_shelf(kind, owner).units(name, *languages_named(source, target)), kind, chosen)
        with output(out, []) as stream:
            stream.writelines(pieces)


def _add_writing_commands(commands: Typer, kind: "Kind") -> None:
    @commands.command()
    def add(
        name: Name,
        text: Annotated[str, Argument(metavar="TEXT")],
        translation: Annotated[str, Argument(metavar="TRANSLATION")],
        source: options.Source,
        target: options.Target,
        owner: Owner = None,
        as_json: AsJson = False,
    ) -> None:
        """Store a text and its translation."""
        from tsugiki.memory.store.records import Draft
        from tsugiki.request.translation import language_of

        draft = Draft(language_of(source), language_of(target, "target"), text, translation)
        _print_units(_shelf(kind, owner).add(name, draft), as_json)

    @commands.command("import")
    def import_files(
        name: Name,
        files: Annotated[list[Path], Argument(metavar="FILE...", help="Later ones count as newer.")],
        source: AnySource = None,
        target: AnyTarget = None,
        owner: Owner = None,
    ) -> None:
        """Add the units of files. Name the languages, unless Tsugiki exported the files."""
        from tsugiki.corpus.reading import summary
        from tsugiki.memory.store.importing import read_drafts
        from tsugiki.request.stored import whole_direction

        skipped: Counter[str] = Counter()
        drafts = read_drafts(files, kind, whole_direction(source, target), skipped)
        added, unchanged = _shelf(kind, owner).add_all(name, drafts)
        print(f"{summary(added + unchanged, skipped)} {added:,} added, {unchanged:,} there already.")

    @commands.command()
    def delete(
        name: Name,
        ids: Annotated[list[int] | None, Argument(metavar="[ID]...", help="As 'search' shows them.")] = None,
        everything: Annotated[bool, Option("--all", help="Delete it, with all its units.")] = False,
        owner: Owner = None,
    ) -> None:
        """Delete some units, or the whole of it."""
        if bool(ids) == everything:
            raise InputError(f"Give the ids of the units to delete, or --all to delete the whole {kind}.")
        if ids:
            _shelf(kind, owner).remove(name, ids)
        else:
            _shelf(kind, owner).delete(name)


def _commands_for(kind: "Kind", help: str) -> Typer:
    commands = Typer(help=help, no_args_is_help=True, rich_markup_mode=None)
    _add_reading_commands(commands, kind)
    _add_writing_commands(commands, kind)
    return commands


memory = _commands_for("memory", "Keep approved translations, which are then used with no training.")
glossary = _commands_for("glossary", "Keep terms that must be translated in a set way.")
