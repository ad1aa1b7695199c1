"""Groups of tags that several stages agree on. docs/ir.md says what each tag means."""

# Never worth a token.
NOISE = frozenset({"greeting", "filler", "boilerplate", "advice", "question", "denied"})
# Selected before anything else, in this order.
PRIORITY = ("pinned", "health", "instruction")
# It cannot be read without another note. `needs` settles that, or the note is dropped.
LEANING = frozenset({"anaphoric", "dependent", "fragment", "detail"})
# No longer true, or perhaps no longer.
NOT_CURRENT = frozenset({"superseded", "overtaken"})
# The note that ended it has been erased. It stays ended.
OUTLIVED = "outlived"
# Of a note in a team's own field: the field holds one value at a time; the note tells of a change;
# it is a short answer, which takes the field's name as its subject.
SOLE, CHANGED, BARE = "sole", "changed", "bare"
