"""Which sentences of a request share one register, and giving it to them."""

from collections.abc import Iterable, Sequence

from tsugiki.politeness.prose import common_formality, in_register
from tsugiki.text.document import Document
from tsugiki.text.rendering import Rendering


class Formality:
    """By default each text keeps one register. So does each line, or all the texts, if `scope` says so.

    One that has the scope "all" may serve several requests, such as the batches of a file.
    """

    def __init__(self, asked: str, scope: str = "text") -> None:
        self._chosen, self._scope = asked, scope

    def survey(self, texts: Iterable[tuple[Document, Sequence[Rendering]]]) -> None:
        """See all the texts, each with its best renderings, before any is written."""
        if self._scope == "all" and self._chosen == "default":
            sentences, approved = [], []
            for document, best in texts:
                sentences += [
                    (document.sentences[at], best[at]) for line in document.unquoted() for at in line
                ]
                approved += [match.translation for _, match in document.matches]
            self._chosen = common_formality(sentences, approved)

    def apply(self, document: Document, ranked: list[list[Rendering]]) -> None:
        """Change a text's Japanese renderings in place. The alternatives take the register of the best."""
        sources, groups, approved = document.sentences, document.unquoted(), []
        if self._scope != "line":
            groups = [[at for line in groups for at in line]]
            approved = [match.translation for _, match in document.matches]
        for group in groups:
            formality = self._chosen
            if formality == "default":
                formality = common_formality([(sources[at], ranked[0][at]) for at in group], approved)
            for renderings in ranked:
                for at in group:
                    renderings[at] = in_register(sources[at], renderings[at], formality)
