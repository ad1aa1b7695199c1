"""Words around a request that show what it is for: a task, a device, or privacy."""

import re

from memcomp.frontend.forget.stems import content_stems

WORK = (
    r"(?:essay|draft|paragraph|sentence|letter|e-?mail|poem|story|script|code|function|query"
    r"|outline|intro\w*|conclusion|section|chapter|slide|report|post|bio|cv|resume|résumé|list"
    r"|itinerary|recipe|design|layout|speech|toast|logo|table|spreadsheet|calendar|file"
    r"|document|tone|format\w*|caption|headline|title|bullet|line|column|task|problem|approach"
    r"|version|menu|schedule|project)s?"
)
RESETS = re.compile(
    r"\b(?:start|begin|try|do|go)\w* (?:[\w']+ ){0,4}?(?:again|over|afresh|anew|from (?:scratch"
    r"|the \w+))|\b(?:restart|redo|rewrite|rework|instead|new (?:plan|idea|approach|task|topic"
    r"|brief|direction)|change of plans?|different (?:approach|direction|angle|idea)|drawing board"
    r"|square one|try (?:another|something else))\b"
    r"|empe[cz]\w+ de (?:nuevo|cero)|de nuevo|otra vez|von vorne?|noch ?mal|neu an"
    r"|recommen[cç]|repren|recome[cç]|de novo|ricominc|da capo|opnieuw|заново|сначала"
    r"|重新|重来|从头|やり直|最初から"
)
FRESH_START = re.compile(r"\b(?:fresh|clean slate|blank slate)\b")
ONLY_FOR_NOW = re.compile(
    r"\b(?:for (?:a (?:moment|second|sec|minute)|this (?:one|question|answer|task|exercise)|now)"
    r"|just this once|unbiased|as if i (?:were|was))\b"
)
PRIVACY = re.compile(
    r"priva(?:te|cy)|\bpersonal\b|confidential|between us|sensitive|gdpr|ccpa|right to "
    r"(?:be forgotten|erasure)|shouldn'?t have (?:said|told|shared|mentioned)|didn'?t mean to "
    r"(?:say|tell|share|send)|overshar|\b(?:stored|storing|remembered|remembering|on record"
    r"|your memory)\b|\bshared (?:account|login)|\byou (?:\w+ )?(?:saved?|stored?|ke(?:pt|ep)"
    r"|remember) (?:things|stuff|all this|chats)|\bits erasure|\bmine to (?:share|tell)|\btmi\b"
    r"|\b(?:uses?|borrows?|shares?|giving|handing|passing) (?:this|my) (?:account|login)"
    r"|\b(?:uses|borrows|shares) (?:this|my) (?:tablet|laptop|computer|phone|device)"
    r"|\bin confidence|none of your business|regret (?:shar|tell|say|mention)ing"
    r"|wrong (?:chat|window)|(?:don'?t|not) (?:want|like|comfortable)[\w ]{0,12} you "
    r"(?:to )?(?:know|keep|hav|remember|stor)"
)
CORRECTS = re.compile(
    r"\b(?:moved|moving|changed|wrong|outdated|out of date|no longer|any ?more|not true|untrue"
    r"|incorrect|mistake|lied?|broke up|quit|painful|hurts|embarrass\w+|regret|don'?t want"
    r"|rather not|it's old)\b"
)
JOINED_TASK = re.compile(
    r" (?:and|then) (?!start|let|confirm|forget|delete|erase|wipe|clear|don|do not|never|stop)"
)
NEXT_STEP = re.compile(
    r"\W*(?:(?:and|now|just|then|please|let's|can you) )*(?:make|use|write|add|show|give|try|put"
    r"|change|go with|focus|find|replace|keep|plan|pick|assume|pretend|act|treat|recommend"
    r"|suggest|(?:what|how) about|next|on ?to|moving on)\b"
)
# It points at some statement other than the last.
BY_ORDER = re.compile(r"\b(?:first|second|third|earliest) (?:thing|message|one|bit|part|fact)s?\b")
HARMLESS = re.compile(
    r"\W*(?:(?:and|but|so|also|honestly|actually|look|listen|hey|hi|hello|ok|okay|sorry),? )*"
    r"(?:(?:i|we|my)\b|time (?:for|to)|start fresh|one (?:more|last) |before (?:i|we)|on second"
    r"|you know|that's (?:creepy|scary|too|all|it|enough)|this is (?:creepy|scary|too|getting)"
    r"|new (?:year|start)|fresh|clean slate|forget|delete|erase|wipe|clear|remove|all of it|every"
    r"|under |for |as |confirm|let me know|no exce)"
)
OTHER_HOLDER = re.compile(
    r"\b(?:i?phone|android|ipad|tablet|laptop|macbook|computer|pc|device|router|printer|calculator"
    r"|console|xbox|playstation|kindle|watch|camera|thermostat|tv|gpu|cuda|ram|cache|browser|chrome"
    r"|database|db|sql|postgres\w*|mysql|redis|table|server|disk|drive|sd card|app|website|account"
    r"|subscription|facebook|instagram|google|amazon|tiktok|twitter|linkedin|spotify|uber|reddit"
    r"|company|broker|retailer|support|arduino|buffer|array|variable|python|matlab|notebook|repo"
    r"|móvil|teléfono|cuenta|handy|konto|datenbank)s?\b|手机|电脑|账[户号]|数据库|スマホ|パソコン"
)
ASKS_FOR_WORK = re.compile(
    r"(?:^|[.!?,:] |\b(?:you|please|me|to|now|let's|also) )(?:write|draft|edit|rewrite|revise|add"
    r"|create|compose|generate|insert|put|make|fix|shorten|schedule|book|format|update|change|plan"
    rf"|build|polish|proofread|brainstorm)\b(?<!\bi make)|\b(?:my|this|the|our|an?) "
    rf"(?:\w+ )?{WORK}\b"
)
DELIVERS_WORK = re.compile(
    r"```|\bhere(?:'s| is| are)\b|\bi(?:'ve| have)? (?:added|created|drafted|written|scheduled"
    r"|booked|inserted|updated|included|put)\b|\A\W*(?:added|created|scheduled|dear)\b"
)
TAKES_BACK = re.compile(
    r"\W*(?:(?:no|wait|actually|lol|haha|oh|hmm|nah)\W+)*(?:just kidding|only joking|jk\b|kidding"
    r"|never ?mind\W*$|don'?t(?: do (?:that|it))?(?:\W*$|[,.!])|keep (?:it|them|everything)"
    r"|cancel that|no way)"
)
YES = re.compile(r"\W*(?:yes|yeah|yep|yup|sure|please|ok|okay|do it|go ahead|confirm|i'?m sure)")
NO = re.compile(
    r"\W*(?:(?:actually|wait|hmm|oh)\W+)*(?:no\b|nope|nah|don'?t|never ?mind|keep|cancel|not)"
)
SMALL_TALK = content_stems(
    "morning evening perfect awesome cool cheers alright anyway seriously"
    " afternoon today quick question favour goodbye bye god gosh ugh argh damn yikes nah nope nvm"
)
