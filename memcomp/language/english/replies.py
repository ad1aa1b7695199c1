"""What a short reply says by itself: yes, no, something in between, or "yes please"."""

import re
from functools import lru_cache

from memcomp.language.english import grammar, vocabulary
from memcomp.language.english.words import INTERJECTION, PUNCTUATION, split_words

_LONGEST_CHARACTERS = 60
_LONGEST_STOCK_WORDS = 8
_SAME_WORD = {
    **dict.fromkeys(vocabulary.AFFIRMATIONS | grammar.word_set("yessir mhm indeed"), "yes"),
    **grammar.word_map("nope=no nah=no naw=no negative=no thank=thanks thx=thanks"),
}
_TELLING = grammar.word_set("yes no please thanks ok okay alright")
_EMPHASIS = vocabulary.INTENSIFIERS - grammar.word_set("really kinda sorta recently lately")
_AUXILIARY = "|".join(sorted(grammar.AUXILIARIES))
_COURTESY = r"(?: (?:please|thanks(?: you)?(?: for asking)?))?"
_YES = re.compile(rf"(?:hell |heck )?(?:yes ?)+(?:of course|for sure)?{_COURTESY}")
_NO = re.compile(
    rf"(?:(?:hell |heck |god )?(?:no ?)+"
    rf"|(?:no )*(?:none(?: at all)?|not at all|(?:yes|of course) not)){_COURTESY}"
)
_ECHO = re.compile(
    rf"(?:(?:yes|no|but) )*i (?:yes |sure |really )?(?P<verb>{_AUXILIARY})(?P<denies> not)?"
    r"(?: (?:yes|no|though))?(?: too| as well| either)?"
)
_QUALIFIED = re.compile(
    rf"""(?:(?:yes|no|wait|but)\ ?)*
    (?:right|maybe|possibly|sometimes|never(?:\ have)?|probably(?:\ not)?|rarely|hardly(?:\ ever)?
      |always|often|usually|once|none|nothing|nobody|nowhere|kinda|sorta|(?:kind|sort)\ of
      |a\ (?:little(?:\ bit)?|bit|lot|few)|all\ the\ time|no\ (?:idea|way)|(?:i\ am\ )?not\ sure
      |not(?:\ (?:me|really|yet|any\ ?more|now|much|often|usually|always|lately|recently))?
      |(?:not|none)\ (?:that|as\ far\ as)\ i\ (?:know|am\ aware)(?:\ of)?|i\ wish
      |(?:i\ )?(?:do\ not\ )?(?:think|guess|believe|hope|suppose|am\ afraid)\ (?:so|not)
      |i\ do\ not\ (?:know|remember)
      |(?:i\ think\ )?(?:i|we|he|she|they)\ (?:never\ |still\ )?(?:{_AUXILIARY})(?:\ not|\ never)?
        (?:\ (?:be|been|have))?(?:\ (?:any\ ?more|yet|now|once|before|sometimes))?
      |occasionally|socially|someday|one\ day)?
    (?:\ (?:yet|right\ now|at\ the\ moment|so\ far))?""",
    re.X,
)
_POLITE = re.compile(
    r"\b(?:please|thanks|ok|okay|alright|sure$|no need|go ahead|would be|sounds|am (?:good|fine))\b"
)
# These are matched against a note, which has lost its "I" and its articles.
_VERB_LEFT_OUT = re.compile(
    rf"""(?:(?:no,\ )?(?:[\w'-]+\ ){{0,3}}
        (?:(?:{_AUXILIARY})(?:n't)?|can't|won't|used\ to|(?:might|may|could)\ be
          |(?:thinks|said)\ so)
      |(?:trying|tried|wants|plans|hopes|supposed)\ (?:not\ )?to|quit|stopped|gave\ up)
        (?:,\ .*|\ (?:but|when|until|once|before|as\ (?:kid|child|teen\w*)|back\ in|in\ \d+
            |last\ \w+|(?:\w+\ ){{1,3}}ago)\b.*)?
    |(?:did|used\ to|quit|stopped)\ (?:in|for|at|after|during)\ .*
    |only\ (?:when|if)\ .*""",
    re.X,
)


def _gist(reply: str) -> str:
    """The reply in lower case without chatter: "Haha, yep, I really do!" is "yes i really do"."""
    if len(reply) > _LONGEST_CHARACTERS:
        return "…"
    if reply.lower().rstrip(".!") == "ya":
        return "yes"  # elsewhere it spells "you"
    kept = []
    for each in split_words(reply):
        key = _SAME_WORD.get(each.key, each.key)
        if key in _TELLING or not (each.classes & (PUNCTUATION | INTERJECTION) or key in _EMPHASIS):
            kept.append(key)
    return " ".join(kept)


def plain_answer(reply: str) -> bool | None:
    """True for a yes and nothing more, False for such a no."""
    gist = _gist(reply)
    return False if _NO.fullmatch(gist) else True if _YES.fullmatch(gist) else None


def echoed_verb(reply: str) -> tuple[str, bool] | None:
    """The auxiliary in "No, I'm not", and whether it affirms."""
    echo = _ECHO.fullmatch(_gist(reply))
    return (echo["verb"], not echo["denies"]) if echo else None


@lru_cache(maxsize=1 << 10)  # the same few replies come again and again
def is_stock_answer(reply: str) -> bool:
    """Whether a reply of no substance of its own still answers: "not anymore", "I might be"."""
    if reply.count(" ") >= _LONGEST_STOCK_WORDS:
        return False
    gist = _gist(reply)
    known = _QUALIFIED.fullmatch(gist) or _YES.fullmatch(gist) or _NO.fullmatch(gist)
    return bool(gist and gist not in ("wait", "but") and (known or _ECHO.fullmatch(gist)))


def is_polite(reply: str) -> bool:
    """Whether it takes or declines an offer, as "no thanks" does."""
    return _POLITE.search(_gist(reply[:_LONGEST_CHARACTERS])) is not None


def leaves_verb_out(note: str) -> bool:
    """Whether the note needs the question's verb: "used to", "son does", "was as kid"."""
    if " I did" in note and ", I did" not in note:
        return False  # "showed one I did"
    return len(note) <= _LONGEST_CHARACTERS and _VERB_LEFT_OUT.fullmatch(note) is not None
