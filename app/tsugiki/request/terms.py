"""A text's segments, where a glossary's terms may have to be fitted into their results."""

from tsugiki.memory.glossary.fitting import with_own_words, with_terms
from tsugiki.request.results import SentenceResult
from tsugiki.request.segment import Segment
from tsugiki.text.document import Document


class TermFitter:
    """Asks for each sentence in its own words, and again with markers if its terms then do not fit."""

    def __init__(self, document: Document, segments: list[Segment], source: str, target: str) -> None:
        """Changes `segments`, which have the document's markers, in place: now, and when it falls back."""
        self._segments, self._languages = segments, (source, target)
        self._marked = list(segments)
        self._worded = {
            at: with_own_words(segments[at].text, sites, source) for at, sites in document.terms()
        }
        for at, worded in self._worded.items():
            segments[at] = segments[at]._replace(text=worded.text)

    def fit(self, results: list[SentenceResult]) -> bool:
        """Put the terms into the results, in place. If this says no, translate the segments again."""
        unfit = []
        for at, worded in self._worded.items():
            best, *others = (with_terms(worded, one, *self._languages) for one in results[at].renderings)
            # A verb that the model lacks is copied without its tense, but its marker brings a verb along.
            if best is None or (
                results[at].unknown_words and any(site.has_stand_in for site in worded.sites)
            ):
                unfit.append(at)
            else:
                results[at] = results[at]._replace(renderings=[best, *filter(None, others)])
        for at in unfit:
            del self._worded[at]
            self._segments[at] = self._marked[at]
        return not unfit
