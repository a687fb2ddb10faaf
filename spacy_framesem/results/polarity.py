"""Which words of an English sentence are negated, and which stand under a modal."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from ..trees.heads import head_word
from ..trees.outline import Node, Outline

_NEGATORS = {"not", "n't", "nt", "never", "cannot"}
_NEGATIVE_NOUNS = {"nobody", "none", "nothing"}
_NEGATIVE_DETERMINERS = {"no", "neither"}
_CUES = {*_NEGATORS, *_NEGATIVE_NOUNS, *_NEGATIVE_DETERMINERS, "going", "gon"}
_WHOLE_MODALS = {"ca": "can", "cannot": "can", "wo": "will", "'ll": "will", "'d": "would", "sha": "shall"}
_COPULAS = {"be", "am", "is", "are", "was", "were", "been", "being", "'m", "'s", "'re"}
_CLAUSES = {"S", "SQ", "SINV"}


class Polarity:
    """
    negated: the negated words.
    modals: word -> its modal.
    objects: the head of a direct object -> its verb, for the verbs in either of the above.
    """

    def __init__(self, outline: Outline, sentences: Sequence[tuple[int, int]]) -> None:
        self.negated: set[int] = set()
        self.modals: dict[int, str] = {}
        self.objects: dict[int, int] = {}
        self._outline = outline
        self._words = [word.lower() for word in outline.tree.words] + [""]
        tags = outline.tree.tags
        for start, end in sentences:
            for at in range(start, end):
                if (self._words[at] in _CUES or tags[at] == "MD") and len(path := outline.path(start, end, at)) > 1:
                    self._follow(at, path)

    def _follow(self, at: int, path: list[Node]) -> None:
        word, following = self._words[at : at + 2]
        if path[0].label == "MD":
            self.modals.update(dict.fromkeys(self._after(path), _WHOLE_MODALS.get(word, word)))
        elif word in ("going", "gon") and following in ("to", "na"):
            clauses = [node for node in self._outline.children(path[1]) if node.start == at + 1 and node.label == "S"]
            self.modals.update(dict.fromkeys(self._predicates(clauses), "going to"))
            if at in self.negated:
                self.negated.update(self._predicates(clauses))
        if self._is_negative_adverb(at, path[1].label):
            self.negated.update(self._beside(path))
        elif word in _NEGATIVE_NOUNS or (word in _NEGATIVE_DETERMINERS and path[1].label == "NP"):
            self.negated.update(self._with_noun(path))

    def _is_negative_adverb(self, at: int, phrase: str) -> bool:
        word, following = self._words[at : at + 2]
        if word in _NEGATORS:
            return following not in ("only", "just", "merely")
        return (word, following) == ("no", "longer") or (word == "neither" and phrase in ("VP", "ADVP"))

    def _after(self, path: list[Node]) -> Iterator[int]:
        """The predicates of the verb phrases that follow the first node of the path."""
        later = [node for node in self._outline.children(path[1]) if node.start >= path[0].end]
        kept = takewhile(lambda node: self._words[node.start] != "but", later)
        return self._predicates([node for node in kept if node.label == "VP"])

    def _beside(self, path: list[Node]) -> Iterator[int]:
        """What an adverb such as "not" negates."""
        while len(path) > 2 and path[1].label == "ADVP" and path[1].end - path[1].start <= 2:  # Not "not long ago".
            path = path[1:]
        adverb, host = path[:2]
        if host.label in {"VP", *_CLAUSES}:
            children = self._outline.children(host)
            clause = next((node for node in children if node.start == adverb.end and node.label in ("S", "VP")), None)
            if clause and self._words[adverb.end] == "to" and self._words[adverb.start - 1] not in _COPULAS:
                yield from self._predicates([clause])  # "decided not to go"
                return
            earlier = [node for node in children if node.end <= adverb.start]
            yield from (later := list(self._after(path)))
            if not later or not any(node.label == "VP" for node in earlier):
                yield from self._verbs([node for node in children if node.label != "VP"] if later else children)
        elif host.label == "ADJP" and adverb.end < host.end:
            yield head_word(self._outline, self._outline.within(adverb.end, host.end))
            if len(path) > 2 and path[2].label == "VP":
                yield from self._verbs(self._outline.children(path[2]))

    def _with_noun(self, path: list[Node]) -> Iterator[int]:
        """What "no attack" and "nobody" negate: the noun, the verb whose subject it is, and that of "attacked nobody"."""
        noun = head_word(self._outline, path[1:2])
        yield noun
        while len(path) > 2 and path[1].label == "NP" and path[1].start == path[0].start:
            path = path[1:]
        if path[1].label in _CLAUSES:
            # "No fool, she left" has another subject.
            later = (node.label for node in self._outline.children(path[1]) if node.start >= path[0].end)
            if "NP" not in takewhile(lambda label: label != "VP", later):
                yield from self._after(path)
        elif path[1].label == "VP" and self._words[noun] in {*_NEGATIVE_NOUNS, "one"}:
            yield from (node.start for node in self._outline.children(path[1]) if node.label.startswith("VB"))

    def _predicates(self, phrases: list[Node]) -> Iterator[int]:
        """The verbs of the phrases, down through auxiliaries and conjunctions."""
        pending = list(phrases)
        while pending:
            children = self._outline.children(pending.pop())
            # An infinitive after a verb is a lower clause, though a tree may lack its S.
            lower = any(node.label.startswith("VB") for node in children)
            pending += [n for n in children if n.label == "VP" and not (lower and self._words[n.start] == "to")]
            yield from self._verbs(children)

    def _verbs(self, children: list[Node]) -> Iterator[int]:
        """The verbs among a phrase's children, and the word that a copula leads to."""
        verb = None
        for node in children:
            if node.label.startswith(("VB", "MD")):
                yield (verb := node.start)
            elif verb is not None and node.label in ("ADJP", "NP", "PP"):
                if self._words[verb] in _COPULAS:
                    yield node.start if node.label == "PP" else head_word(self._outline, [node])
                elif node.label == "NP":
                    self.objects[head_word(self._outline, [node])] = verb
                verb = None
