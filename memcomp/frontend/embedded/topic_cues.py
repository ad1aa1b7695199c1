"""Words that are a second witness to a topic, beside the networks."""

import re

_AM_A = r"(?:i['’]?m|i am) (?:still |just |only |now )?(?:an?|the|her|his|their)|as an?|i run"
_WORKS = (
    r"work(?:s|ed|ing)? (?:at|in|as|for)|job|occupation|for a living|on the side|hired|offer"
    r"|promoted|employ\w+"
)
_CUES = {
    topic: re.compile(rf"\b(?:{words})\b", re.I)
    for topics, words in {
        "name": r"name(?: is|['’]?s)|call me",
        "age": r"years old|turned|i['’]?m \d\d",
        "origin": r"born|grew up|originally|i['’]?m from|i am from",
        "tongue": r"speak|native|fluent",
        "place": r"li(?:ve|ving) (?:\w+ )?(?:in|near|on|outside)|i live|based|moved|settled"
        r"|my place",
        "dwelling": r"rent|own|flat|apartment|house|live",
        "job employer work": rf"{_AM_A}|{_WORKS}|retired|been an?",
        "study": r"stud\w+|degree|apprentice|phd|majoring|learning",
        "partner": r"wife|husband|partner|[a-z]+friend|fianc\w+|married|single|engaged",
        "family": r"son|daughter|kids?|children|baby|niece|nephew|twins",
        "pet": r"dogs?|cats?|pup\w*|kitten|adopted",
        "condition": r"diagnosed|suffer|chronic|i have|i['’]?m \w+(?:ic|iac|ant)",
        "allergy": r"allerg\w+|intoleran\w+",
        "medicine": r"tak(?:e|ing)|prescribed|(?:i['’]?m|me|been) (?:on|off)|dose",
        "diet": r"vegan|vegetarian|pesc\w+|halal|kosher|keto|eat|drink|sober|\w+[- ]free",
        "vehicle": r"drive|ride|my car",
        "hobby": r"play|taken up|every (?:morning|\w*day|week\w*)",
    }.items()
    for topic in topics.split()
}

# A fact on one of these displaces another, so its turn must at least touch on the matter.
_SIGNS = {
    topic: re.compile(rf"\b(?:{words})", re.I)
    for topics, words in {
        "name": r"name|call|i['’]?m\b|i am|this is|it['’]?s\b|here\b|sign|spel|autocorrect|typo",
        "place": r"li[vf]e|living|mov|home|based|town|city|village|here\b|local|near|address"
        r"|unpack|settl|neighbo|flat|house|apartment|relocat|stay|resid|my place|postcode"
        r"|for good|since we"
        r"|(?:i['’]?m|i am|we['’]?re|we are) (?:(?!\w+ing )\w+ ){0,4}in\b",
        "job employer": rf"(?:{_AM_A})\b|work|job|career|employ|boss|office|colleague|shift|pay"
        r"|salary|hire|role|position|business|company|client|intern|profession|title|promot"
        r"|retir|laid off|fired|resign|quit|redundan|freelanc|teach|i (?:own|manage|lead|drive|do)"
        r"|living|here\b|join|start|team|boarding|badge|(?:day|week|month|year)s? (?:at|as|in)\b",
        "partner": r"wife|husband|partner|[a-z]+friend|[bg]f\b|fianc|marri|single|engaged|spouse"
        r"|hubby|dating|divorc|widow|wedding|ex\b|we\b|and i\b|me and|brok?e|split|dumped",
    }.items()
    for topic in topics.split()
}


def has_a_sign(turn: str, topic: str) -> bool:
    return topic not in _SIGNS or bool(_SIGNS[topic].search(turn))


def has_a_cue(words: str, topic: str) -> bool:
    return topic in _CUES and bool(_CUES[topic].search(words))
