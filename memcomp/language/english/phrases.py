"""Tables that replace one run of words by another."""

from memcomp.language.english.words import Words, keys_of, word


class PhraseTable:
    """Rules written as `in order to > to, as well as > and`. The first that matches wins."""

    def __init__(self, rules: str) -> None:
        self._rules: dict[str, list[tuple[list[str], list[str]]]] = {}
        for rule in rules.split(","):
            before, after = (side.split() for side in rule.split(">"))
            self._rules.setdefault(before[0], []).append((before, after))
        self.first_words = frozenset(self._rules)

    def match(self, words: Words, at: int) -> tuple[Words, int] | None:
        """The replacement for the phrase that starts there, and the phrase's length."""
        if at + 1 >= len(words):
            return None
        second = words[at + 1].key
        for phrase, replacement in self._rules.get(words[at].key, ()):
            end = at + len(phrase)
            if len(phrase) > 1 and phrase[1] != second:
                continue
            # A clause cannot end in "it's", but it can in "don't".
            if keys_of(words[at:end]) == phrase and (end < len(words) or phrase[-1] == "not"):
                return [word(each) for each in replacement], len(phrase)
        return None
