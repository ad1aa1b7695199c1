"""Whether an English clause asks that something go, or not be kept. The lists are model-written."""

import re
from typing import Literal, NamedTuple

from memcomp.frontend.forget.wording.english_acts import LEAD

# mind: only a memory can do it      store: any store can      loose: it has many other senses
# unsaid: "you never heard that"      lapse: "don't remember" may have lost an "I"
Kind = Literal["mind", "store", "loose", "unsaid", "lapse"]

_MIND = r"forg[eo]t(?:ting)?|un-?(?:learn|remember|save|store|know|hear|say|see|note|tell|read)"
_STORE = (
    r"(?:delet|eras|remov|wip|purg|expung|nuk|eliminat|obliterat)(?:e|ed|ing)|scrub(?:bed|bing)?"
    r"|(?:destroy|discard|redact|shred)(?:ed|ing)?|g[eo]t(?:ting)? rid(?: of)?|dispose of"
)
_LOOSE = (
    r"(?:clear|dump|ditch|trash|flush|toss|chuck|zap|blank|omit|retract|junk|burn)(?:ed|ing)?|bin"
    r"|drop(?:ped|ping)?|reset(?:ting)?|scra(?:p|tch)|lose|strike|axe|kill|yeet|undo|empty|exclude"
    r"|let(?:ting)? go of|let(?= .{2,40} go\b)"
    r"|(?:take|taking|took|get|keep|kept|leave|left|cut|cross|throw|pull|rub|clean)"
    r"(?! \w+(?<!th)ing\b)(?=(?: .{1,70})? (?:out|off|away)\b)"
)
_FILLER = (
    r"(?:(?:please|just|now|also|so|but|and|then|really|honestly|actually|ok|okay|oh|hey|yeah|no"
    r"|nah|wait|lol|ugh|um|pretty|quickly|quietly|\w+ly|maybe|perhaps|better|best|go on|mate|bro"
    r"|dude|yo|gonna need you to|be a \w+ and|do (?:me a \w+|the needful) and|be so \w+ as to"
    r"|on reflection"
    r"|in fact|do|after you answer|how about(?: you| we)?|why (?:not|don't you)"
    r"|on second thoughts?|going forward"
    r"|from (?:now|here) on|next time we \w+) )*"
)
# All that may stand before a verb that the assistant is to obey.
_ASKING = re.compile(
    rf"{_FILLER}{LEAD}{_FILLER}|.*\b(?:(?:can|could|would|will) you|please|you (?:can|may|should"
    r"|must|need to|have to|had better)|(?:want|need|like|love|for|ask|asking) you to|(?:if"
    rf"|rather|prefer|that|wish) you(?:'d| could| would)?|you mind"
    rf"|^(?:\w+ ){{0,3}}things? to|(?:much trouble|it possible|be possible"
    rf"|you be able) to) {_FILLER}"
)
_REMOVES = re.compile(rf"\b(?:(?P<mind>{_MIND})|(?P<store>{_STORE})|(?P<loose>{_LOOSE}))\b")
_KEEPS = (
    r"(?:(?P<mind>remember(?:ing)?|memori[sz](?:e|ing)|retain(?:ing)?|recall(?:ing)?)"
    r"|(?P<store>(?:stor|sav)(?:e|ing)|(?:record|log|track)(?:g?ing)?|not(?:e|ing)"
    r"|(?:hold|hang)(?:ing)? on ?to|keep(?:ing)?(?! (?:on )?\w+(?<!th)ing\b| me\b))"
    r"|(?P<loose>know(?:ing)?|hav(?:e|ing)|hold(?:ing)?|carry(?:ing)?|put|add|write|commit|need))\b"
)
_UNWILLING = (
    r"(?:(?:don't|do not|no longer|never|didn't) (?:\w+ly )?(?:want|like|wish|need|consent)"
    r"|(?:not (?:\w+ )?|un)(?:comfortable|happy|ok|okay|keen|easy)(?: with| about| on)?"
    r"|no (?:need|reason) for)"
)
_DENIES = re.compile(
    rf"(?:^{_FILLER}(?:don't|do not|never|stop|quit|no need to)|\bplease (?:don't|do not|stop)"
    rf"|\b{_UNWILLING} (?:the idea of |for |to )?your?(?: to)?|\b(?:can|could|would) (?:you|we) "
    r"(?:\w+ |.{3,20} and )?(?:not|stop)|\b(?:rather|sooner|prefer|appreciate|happier|grateful"
    r"|ask|best"
    r"|better)(?: it)?(?: that| if)? you "
    r"(?:didn't|did not|don't|do not|not|stopped|no longer)|\bmind not|\byou (?:\w+ly )?(?:"
    r"shouldn't|mustn't|needn't|(?:should|must|may|need|are) not(?: allowed)?(?: to)?|can stop"
    r"|(?:don't|do not) (?:need|have|get) to|have no (?:business|reason|right|need)(?: to)?)"
    r"|\byou (?:to (?:not|stop)|not to)|\bnot (?:for|something)(?: (?:i want )?you(?: to| should"
    rf"| need to)?)?) (?:ever |be |\w+ly )?{_KEEPS}"
)
_KEEPS_NOTHING = re.compile(
    rf"(?:^{_FILLER}(?!know)|\byou (?:to|should|must) ){_KEEPS}(?= (?:nothing|none|no|zero)\b)"
)
_KEPT = (
    r"(?:(?P<mind>remembered|memori[sz]ed|retained)|(?P<store>stored|saved|recorded|logged|kept"
    r"|noted)|(?P<loose>(?:left|stay|remain|sitting|be|being|belongs?)?(?= ?\b(?:in|on|out of) "
    r"(?:your|file|record|memory|my profile|there|here)\b)))"
)
_NOT_KEPT = re.compile(
    rf"(?:\b{_UNWILLING}|\b(?:shouldn't|mustn't|can't|needn't|(?:should|must) (?:not|never)"
    r"|(?:doesn't|does not|don't) (?:need to|belong|get)|(?:is|are)(?:n't| not) something|(?:is"
    r"|are|'s) not (?:to be|for)|has no \w+)"
    r"|\b(?:rather|prefer|happier|better|comfortable|appreciate)\b(?=.*(?:n't|\bnot|\bnothing"
    r"|\bout of)\b)"
    r"|(?=\b(?:nothing|none of)\b.*\b(?:should|must|gets|is to|please)\b))"
    rf"(?P<between>.{{0,80}}?)\b{_KEPT}"
)
_TO_GO = re.compile(
    r"(?:\bi(?:'d| would)? (?:\w+ )?(?:want|need|like|prefer)\b|\b(?:needs?|has|have|got|ought) to"
    rf"\b|\b(?:should|must|can|could)\b|^{_FILLER}(?:make|consider|have)\b)(?P<between>.{{0,80}}?) "
    r"(?:(?P<mind>forgotten)|(?P<store>deleted|erased|removed|wiped|purged|scrubbed|expunged)"
    r"|(?P<loose>gone|vanish|disappear|cleared|dropped|struck|stricken|go$"
    r"|(?:(?:taken|come|go) )?(?=(?:out of|off|from) your)))\b"
)
_UNSAID = re.compile(
    rf"(?:^{_FILLER}|\b(?:pretend|act (?:like|as if|as though)|make it (?:so|like))(?: that)? )"
    r"(?:you (?:never|didn't|did not) (?:heard?|saw|see|read)(?= (?:that|this|any of that))"
    r"|(?:we|you) never (?:met|spoke|talked|knew|had (?=th\w+ conversation)))"
    r"|\b(?:pretend|act (?:like|as if|as though)|make it (?:so|like))(?: that)? (?:i (?:never"
    r"|didn't|hadn't)(?: (?:said|say|told|tell|mention|shar|brought|typ|wr[oi]t|sen[dt])\w*|$)"
    r"|(?=.* never (?:came up|was said)))"
    r"|^(?:let's (?:agree|say) )?(?=(?:this|that) (?:conversation|chat|message) never happened)"
    r"|(?<=\bwas )(?:strictly )?off the record"
)
# The verb is asked about, reported, supposed or refused.
_NOT_ASKED = re.compile(
    r"\b(?:how|why|whether|when(?:ever)?|what if|if i|should i|can i|did you|do you(?! mind| think)"
    r"|have you|(?:told|asked|tell|tells|may ask|might ask|tried|try|trying)\b(?! you (?:about"
    r"|that))\b.{0,12} to|not|never|without|someday|some day|one day)\b|n't\b"
)
_WISHES = re.compile(
    r"(?:[\w']+ ){0,2}?(?:want|like|wish|need\b(?! to)|rather|prefer|\w*comfort|happ|better|apprec)"
)
_LAPSE = re.compile(r"(?!.*please)(?:\w+ )*?(?<!you )(?:don't|never) (?:remember|recall)")
_SUGGESTS = re.compile(r"\b(?:how about|why not|why don't you)\b")
_OTHER_DOER = re.compile(
    r"\bto (?!be\b|you)|\b(?:not|never|i|he|she|they|we)\b"
    r"(?! ?'?\w* ?(?:told|said|shared|mentioned|gave))"
)
_WONDERS = re.compile(
    rf"{_FILLER}(?:how|why|when|where|which|who|is|are|does|do (?:you|i)|did|should|(?:can|could) i"
    r"|if i|what (?:if|do|does|is|are|should))\b"
)


class Act(NamedTuple):
    kind: Kind
    object: str  # the clause's words without those of the act, as written
    is_refusal: bool = False  # "don't keep" is no order to wipe other chats


def act_in(folded: str, written: str) -> Act | None:
    for match in _REMOVES.finditer(folded):
        lead = folded[: match.start()]
        is_bare = not re.search(r"(?:ed|ing|got|took|kept|left)$", match[0])
        may_inflect = re.search(r"\b(?:mind|(?:if|rather|prefer|wish|that) you) ", lead)
        is_asked = _ASKING.fullmatch(lead) and not _NOT_ASKED.search(_SUGGESTS.sub("", lead)[-40:])
        if is_asked and (is_bare or may_inflect):
            return Act(_kind(match), written[match.end() :])
    if _WONDERS.match(folded):
        return None
    if found := _DENIES.search(folded) or _KEEPS_NOTHING.search(folded):
        is_fronted = re.match(r"not (?:for|something)", found[0])
        words = written[: found.start()] if is_fronted else written[found.end() :]
        kind = "mind" if re.search(r"want you (?:to know|knowing)$", found[0]) else _kind(found)
        return Act(
            "lapse" if _LAPSE.fullmatch(folded, 0, found.end()) else kind, words, is_refusal=True
        )
    if found := _NOT_KEPT.search(folded):
        return Act(_kind(found), _around(found, written), is_refusal=True)
    found = _TO_GO.search(folded)
    if found and not _NOT_ASKED.search(folded[: found.end()]):
        is_anothers = _OTHER_DOER.search(found["between"])
        return None if is_anothers else Act(_kind(found), _around(found, written))
    if found := _UNSAID.search(folded):
        subject = written[: found.start()] if "record" in found[0] else written[found.end() :]
        return Act("unsaid", "me" if re.search("met|spoke|talked|knew", found[0]) else subject)
    return None


def _kind(match: re.Match[str]) -> Kind:
    if (match["mind"] or "").startswith("un"):
        return "unsaid"
    return "mind" if match["mind"] else "store" if match["store"] else "loose"


def _around(match: re.Match[str], written: str) -> str:
    """The subject of "X must not be kept", or what stands within "I don't want X kept"."""
    has_subject = not _WISHES.match(match[0])
    subject = written[: match.start()] if has_subject else ""
    between = written[slice(*match.span("between"))]
    return re.sub(r"^(?:.*\b(?:grateful|appreciate it)|\s*(?:it)?) if ", "", f"{subject} {between}")
