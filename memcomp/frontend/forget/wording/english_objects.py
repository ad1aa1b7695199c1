"""What an English command erases, and how clearly that is the assistant's memory."""

import re
from typing import NamedTuple

from memcomp.frontend.forget.categories import category_called
from memcomp.frontend.forget.wording.forms import Clarity, Form
from memcomp.language.english import lexicon

_WHEN = (
    r"earlier|before|previously|so far|just now|above|today|yesterday|tonight|last \w+|this \w+ing"
    r"|the other day|in the past|(?:up )?(?:until|to|till) now|an? \w+ ago|over the \w+(?: \w+)?"
    r"|here|in (?:this|our|my|the|any|all)(?: of our)? (?:\w+ )?(?:chat|conversation|session"
    r"|message)s?"
)
SAID = (
    r"(?:i|we)(?:'ve| have| had| may have| might have)? (?:just |ever |\w+ly |already )?"
    r"(?:said|told (?:you|u)|mentioned|wrote|written|shared|typed|sent(?: you)?|g[ai]ven? you"
    r"|discussed|talked(?: about(?! \w)| about(?= (?:in|so|to|yes|ear|bef)))?|revealed|disclosed)"
    rf"(?: (?:to you|with you|{_WHEN})){{0,3}}"
)
_KNOWN = (
    r"(?:(?:you|u)(?:'ve|'re| have| are| had| may have| might have| may| might)?(?: ever| \w+ly"
    r"| already| still| think you)?(?: (?:know|knew|remember(?:ed)?|have|holds?|holding|got|stored?"
    r"|storing|saved|learn(?:ed|t)|kept|keep|keeping|collected|gathered|recorded|noted|picked up"
    r"|memori[sz]ed|retained|built|made|logged)){1,2}|(?:is |are |'s )?(?:stored|saved))"
    r"(?: (?:on file|so far|down|up))?"
)
_PERSONAL = "data|info|information|details|memory|memories|profile|history"
_TALK = "conversations?|chats?|sessions?|discussions?|exchanges?"
_NOUN = (
    rf"{_PERSONAL}|{_TALK}|detail|records?|notes?|facts?|knowledge|traces?|mentions?|references?"
    r"|stuff|things?|part|bit|messages?|msg|text|comments?|statement|entry|entries|remarks?|word"
)
_CONTENT = re.compile(
    r"(?:absolutely |literally )?(?:(?P<all>everything|anything|whatever|all(?: of it)?|it all)"
    r"|what|(?P<every>(?:all|any|every|each)(?: of| and all| single| last)? )?"
    r"(?:(?:pieces?|bits?|scraps?) of )?(?:(?P<owner>the|my|your|ur|our|that|this|those|these) )?"
    r"(?P<kind>(?:(?:personal|private|saved|stored|past|previous|prior|earlier|old|other|last|first"
    r"|chat|conversation|entire|whole|user|long[- ]term|current|existing|own|little) )*)"
    rf"(?P<noun>{_NOUN}))(?: (?:that|which))?(?: ?(?P<known>{_KNOWN})| (?P<said>{SAID})"
    r"| we(?:'ve| have)? (?:ever )?had| from (?P<source>(?:this|our|my|all)[\w ]*? "
    rf"(?:{_TALK})))?(?: (?:about|on|of|regarding|concerning|for|involving|re|mentioning"
    r"|(?:that )?(?:relat\w+|connected|pertaining|(?:has )?to do|associated|linked) (?:to|with)"
    rf"|(?<=reference )to|(?<=references )to|where i (?:said|mentioned)) (?P<about>.+))?"
)
_OF_A_KIND = re.compile(
    r"(?:all|any|anything|everything|the)(?: of)?(?: the)? (?P<kind>(?!about|my )[\w -]+?[ -]"
    rf"(?:related|data|info|information|details|stuff|memories|notes))(?: (?P<known>{_KNOWN}))?"
    r"(?: (?:about|on) me)?"
)
_AFTER_TOPIC = re.compile(
    rf"(?: (?:that |which )?(?:(?P<said>{SAID})(?: about)?|(?P<known>{_KNOWN})))?(?: (?:{_WHEN}))*$"
)
_POINTER = re.compile(
    r"(?:(?:all|any) (?:of )?)?(?:that|this|it)(?: (?:last |whole )?(?:part|bit|info|information"
    r"|detail|fact|one|thing|side of things|subject|topic))?|the (?:above|last (?:part|bit|thing))"
    r"|i (?:ever |just )?(?:said"
    r"|mentioned|told you|shared|wrote|brought) (?:(?:any of )?that|this|it|anything)(?: up)?"
)
_TOLD = re.compile(rf"(?:that )?{SAID}(?: (?:that|about|anything about))? (?=\S)")
_SPEAKER = re.compile(
    r"(?:me|myself|us|who i am|my (?:whole |entire )?life)(?: and my life| personally| as a \w+)?"
    rf"(?: (?:{_WHEN}|(?:from|over|across|during|in) (?:our|all|any|previous|past) [\w ]*"
    rf"(?:{_TALK})))?"
    r"|(?:that )?(?:i (?:ever )?exist(?:ed)?|(?:we|you) ever (?:met|talked|spoke|knew)(?: me)?)"
)
_CLAUSE = re.compile(
    r"(?:that |the fact that )?(?=(?:i|we)(?:'\w+)? |im )|(?:that|the fact that) (?=\w+ \w)"
)
_OWN = re.compile(
    r"(?:all |any )?(?:of )?(?:my|our) |(?:where|how|what|which|who|when) [\w ]*?\b(?:i|my)\b"
)
_THE_THING = re.compile(r"(?:the|that)(?: whole)? (.+) (?:thing|stuff|business)")
_NOT_ABOUT_ANYONE = re.compile(
    r"(?:all |any )?(?:of )?(?:my |your |the |those |these )?(?:(?:previous|prior|earlier|last"
    r"|above|original|first|other|system|initial) )*(?:instructions?|prompts?|rules|guidelines"
    r"|training|programming|restrictions|questions?|requests?|context|commands?|directions|ideas?"
    r"|attempts?)(?: above| so far)?|(?:to|how to|about it|it|what you|you|your|him|her|them)\b.*"
)


class Target(NamedTuple):
    form: Form
    clarity: Clarity  # with a verb that any store could obey
    topic_start: int = 0
    was_said: bool = False
    is_personal: bool = False  # so that "forget" makes it likely
    topic_end: int | None = None


def target_of(folded: str, written: str) -> Target | None:
    """Of a command's object, folded and as it was written."""
    if _POINTER.fullmatch(re.sub(r"^(?:(?:all )?about |that (?=i ))", "", folded)):
        return Target("last", Clarity.POSSIBLE, was_said="i " in folded, is_personal=True)
    about = re.match(r"(?:all )?about ", folded)
    start = about.end() if about else 0
    if _SPEAKER.fullmatch(folded, start):
        is_plain = folded[start:] in ("me", "us")  # "forget about me, how are you?"
        return Target("memory", Clarity.DOUBTFUL, is_personal=not is_plain or "all" in folded)
    if (kind := _OF_A_KIND.fullmatch(folded, start)) and category_called(kind["kind"]):
        clarity = Clarity.EXPLICIT if kind["known"] else Clarity.POSSIBLE
        return Target("topic", clarity, kind.start("kind"), False, True, kind.end("kind"))
    if content := _CONTENT.fullmatch(folded, start):
        return _content(content, written)
    if told := _TOLD.match(folded, start):
        return Target("topic", Clarity.LIKELY, told.end(), was_said=True, is_personal=True)
    if clause := _CLAUSE.match(folded, start):
        return Target("topic", Clarity.POSSIBLE, clause.end(), is_personal=True)
    return _topic(folded, written, start, Clarity.DOUBTFUL)


def _content(match: re.Match[str], written: str) -> Target | None:
    """An object such as "all my data", "what I said about Tom" or "your notes on me"."""
    noun, owner, kind = match["noun"] or "", match["owner"] or "", match["kind"] or ""
    is_yours = owner in ("your", "ur") and re.match("memor|data|info|know|record|note|prof", noun)
    is_held = bool(
        match["known"] or is_yours or noun == "memories" or re.search("saved|stored", kind)
    )
    if noun == "memory" and " memory on " in f" {match.group()}" and not is_yours:
        return None  # of a device
    if match["about"] and not _SPEAKER.fullmatch(match["about"]):
        is_information = noun.startswith(("info", "detail", "data", "mention", "memor"))
        is_rhetoric = "know" in (match["known"] or "") and not category_called(match["about"])
        is_clear = (is_information or match["all"]) and not is_rhetoric
        least = Clarity.POSSIBLE if is_clear else Clarity.DOUBTFUL
        topic = _topic(match.string, written, match.start("about"), least)
        if topic and (match["said"] or (owner == "my" and re.match("message|comment", noun))):
            return topic._replace(clarity=Clarity.LIKELY, was_said=True, is_personal=True)
        if topic and is_held and (topic.is_personal or not is_rhetoric):
            return topic._replace(clarity=Clarity.EXPLICIT)
        return topic
    if match["about"]:
        if noun.startswith(("thing", "stuff")) and not (match["every"] or owner or is_held):
            return None  # "can you forget things about me?"
        if match["said"] and not match["all"] and not match["every"]:
            return Target("everything", Clarity.LIKELY, was_said=True)
        if match["said"] and re.search(r"\b(?:this|here|today|just)\b", match["said"]):
            return Target("chat", Clarity.LIKELY, was_said=True)
        return Target("memory", Clarity.EXPLICIT if is_held else Clarity.POSSIBLE, is_personal=True)
    if match["said"] or match["source"]:
        return _said(match["said"] or match["source"], bool(match["all"] or match["every"]), noun)
    return _whole(match, is_held)


def _said(said: str, is_all: bool, noun: str) -> Target:
    form: Form = "everything"
    if "just " in said or not (is_all or noun.endswith("s") or "chat" in said or "conv" in said):
        form = "last"
    elif re.search(r"\bever\b|(?:chat|conversation|session)s|in the past|over the", said):
        form = "memory"
    elif re.search(r"\b(?:this|here|today|tonight|above|yesterday|last|ago|other day)\b", said):
        form = "chat"
    return Target(form, Clarity.LIKELY, was_said=True, is_personal=True)


def _whole(match: re.Match[str], is_held: bool) -> Target | None:
    """An object that names no topic and nothing that was said."""
    noun, owner, kind = match["noun"] or "", match["owner"] or "", match["kind"] or ""
    if re.match("message$|msg|text|comment$|statement", noun) and (owner == "that" or kind):
        is_last = re.search("last|previous", kind) or not kind
        return Target("message", Clarity.LIKELY, was_said=True) if is_last else None
    if owner in ("that", "this", "those", "these") and not re.fullmatch(_TALK, noun):
        return Target("last", Clarity.POSSIBLE, is_personal=True)
    if re.fullmatch(_TALK, noun):
        is_several = noun.endswith("s") or match["every"]
        if not is_several and re.search("last|prev|earl|prior|other|first", kind):
            return None  # one other conversation cannot be told from the rest
        return Target("memory" if is_several else "chat", Clarity.POSSIBLE, is_personal=True)
    if is_held:
        is_rhetoric = (match["known"] or "").endswith(("know", "learned", "learnt", "have", "got"))
        is_loose = not owner and noun == "memories"
        clarity = Clarity.POSSIBLE if is_loose else Clarity.EXPLICIT
        return Target("memory", Clarity.DOUBTFUL if is_rhetoric and not noun else clarity)
    if re.fullmatch(_PERSONAL, noun) and (owner in ("my", "our") or "personal" in kind):
        return Target("memory", Clarity.POSSIBLE, is_personal=True)
    if noun == "memory" and not owner:
        return Target("memory", Clarity.POSSIBLE)
    is_total = match["all"] or re.fullmatch(_PERSONAL, noun) or match["every"]
    return Target("memory", Clarity.DOUBTFUL) if is_total else None


def _topic(folded: str, written: str, start: int, least: Clarity) -> Target | None:
    after = _AFTER_TOPIC.search(folded, start + 1)
    assert after  # it may be empty
    phrase = folded[start : after.start()]
    if after["said"] or after["known"]:
        clarity = Clarity.LIKELY if after["said"] else Clarity.EXPLICIT
        is_topic = not _NOT_ABOUT_ANYONE.fullmatch(phrase)
        return Target("topic", clarity, start, True, True, after.start()) if is_topic else None
    if _NOT_ABOUT_ANYONE.fullmatch(phrase):
        return None
    if thing := _THE_THING.fullmatch(phrase):
        clarity, (first, last) = max(least, Clarity.POSSIBLE), thing.span(1)
        if category_called(thing[1]) or written[start + first : start + last].isupper():
            return Target("topic", clarity, start + first, False, True, start + last)
    is_own, category = _OWN.match(phrase) is not None, category_called(phrase)
    is_named = written[start:].istitle() and lexicon.may_be_name(re.split(r"\W", phrase)[0])
    is_named |= re.match(r"[A-Z]\w+['’]s \w", written[start:]) is not None
    if is_own and category:
        least = max(least, Clarity.POSSIBLE)
    is_personal = is_own or is_named or bool(category and least > Clarity.DOUBTFUL)
    return Target("topic", least, start, is_personal=is_personal, topic_end=after.start())
