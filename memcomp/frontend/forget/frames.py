"""The signs that words are not the speaker's own: a task, a layout, a speaker, a game."""

import re
from collections.abc import Sequence

from memcomp.conversation import Message
from memcomp.frontend.forget.replies import Reply
from memcomp.language.cues import Span, fold

_NEAR = 2000
_TURNS_BACK = 40
_LANGUAGE = (
    "english|french|spanish|german|italian|portuguese|dutch|polish|russian|swedish|turkish|arabic"
    "|hindi|chinese|mandarin|japanese|korean|greek|latin|hebrew|vietnamese|thai|czech|ukrainian"
)
_ASKS = (
    r"(?:^|(?<=[.!?:,;\n(—–-]))\s*(?:(?:ok|okay|now|also|and|then|just|please|pls|hey|hi|help me"
    r"|(?:can|could|would|will) (?:you|u)|i (?:need|want|'d like) (?:you )?to),? )*"
)
_WORK_ON_TEXT = (
    r"(?:translate|proofread|proof-read|summari[sz]e|rewrite|reword|rephrase|paraphrase|edit"
    r"|correct|fix|check|polish|improve|shorten|transcribe|classify|label|analy[sz]e|parse"
    r"|punctuate|convert|repeat|read|review|rate|critique|continue|complete|finish|explain|tidy"
    r"|format|make|turn|put|say|spell|count|reply to|respond to|answer|look (?:at|over)|extract"
    r"|categori[sz]e|tag)"
)
_TEXT = (
    r"(?:sentence|phrase|line|text|passage|paragraph|letter|e-?mail|message|note|poem|lyric|song"
    r"|verse|chorus|script|scene|dialogue|monologue|story|chapter|excerpt|quote|transcript|article"
    r"|page|post|review|ticket|comment|draft|prompt|example|utterance|caption|slogan|tagline|title"
    r"|subtitle|document|voicemail|novel|screenplay|template|sample|test case|exercise|homework"
    r"|dm)s?"
)
_HANDS_OVER = re.compile(
    rf"{_ASKS}(?:translate|proofread|rephrase|paraphrase|transcribe)\b"
    rf"|{_ASKS}{_WORK_ON_TEXT}\b(?! sure)[^.!?\n]{{0,40}}?\b(?:this|these|following|below|grammar"
    rf"|spelling|{_TEXT})\b|\b(?:here(?:'s| is| are)|this is|these are|below is|attached is"
    rf"|i (?:just )?(?:got|received|found|wrote|copied|pasted|saw|read)|from (?:my|an?"
    rf"|the))\b[^.!?\n]{{0,40}}?\b{_TEXT}\b|\bhow (?:do|would|can|to) (?:you |i )?(?:say|write"
    rf"|spell|pronounce)|\b(?:in|into|to) (?:{_LANGUAGE})\W*$"
    r"|\bwhat (?:does|do|did) (?:this|these|s?he|they|it) mean|\b(?:sent|wrote|texted|left) "
    rf"(?:me )?this|\bis this (?:\w+ )?(?:correct|grammatical|right|polite|rude|natural|ok|a scam"
    rf"|spam|{_TEXT})"
    r"|\bwhat do you (?:think|make) of|\btl;?dr\b|\bpast(?:e|ed|ing)\b"
    r"|\btradu[cz]|übersetz|\bcorrige|korrigier|\bresume (?:est|el|la)|zusammenfass"
    r"|\bfass\w* .* zusammen|cómo se dice|wie sagt man|\b(?:al|en) (?:inglés|francés|alemán)"
    r"|\b(?:auf|ins) \w+isch|翻译|翻譯|译成|润色|校对|总结|改写|怎么说|什么意思|歌词|台词|翻訳"
    r"|訳して|英訳|添削|校正|要約|英語[でに]|歌詞|セリフ",
    re.MULTILINE,
)
_HANDS_BACK = re.compile(
    rf"{_ASKS}(?:translate|proofread|rephrase|paraphrase|reword|{_WORK_ON_TEXT} (?:that|this"
    rf"|the above))\b|\b(?:in|into|to) (?:{_LANGUAGE})\b|\bhow (?:do|would) (?:you|i) say"
    r"|\b(?:is|does|was) (?:that|this|it) (?:\w+ )?(?:correct|grammatical|sound|polite|rude|natural"
    rf"|rhyme)|\bwhat (?:does|did|would) (?:that|this|it|s?he) (?:\w+ )?(?:mean|do)|\b(?:that|this)"
    rf"(?:'s| is| was) (?:what (?!i\b)|how (?!i\b)|(?:the|a|my|her|his) (?:\w+ ){{0,2}}{_TEXT})"
    rf"|\b(?:good|catchy|better) {_TEXT}|\b(?:which|what) {_TEXT}|\bwho (?:said|sang|wrote)"
    r"|\bwould (?:that|this|it) (?:\w+ )?work|\btradu[cz]|übersetz|翻译|翻譯|怎么说|什么意思|翻訳"
    r"|訳して|英訳|英語[でに]"
)
_SAYS = (
    r"(?:said|says|say|saying|told \w+|tells \w+|wrote|writes|texted|whisper\w*|shout\w*|scream\w*"
    r"|yell\w*|repli\w+|beg\w+|ask(?:ed|s)|mutter\w*|goes|went|was like|sings?|sang|reads|typed"
    r"|types|snapped|cried|sighed|added|pleaded|ordered|command(?:ed|s)|messaged|emailed)"
)
_REPORTS = re.compile(
    rf"(?<!\bi )(?<!\bi've )(?<!\bi just )(?<!\bthat )"
    rf"(?<!\bbeing )\b{_SAYS}\b[^.!?\n]{{0,40}}[,:—–-]\s*\Z|\bi {_SAYS} (?:to )?(?!you\b|that|it"
    r"|this|about)\w+(?: \w+)?[,:]\s*\Z|\b(?:and|so|then) i said[,:]\s*\Z"
    r"|(?:\b(?:dijo|dice|escribió|sagte?|schrieb|meinte)\b|说"
    r"|言った)[^.!?。\n]{0,30}[,:，：、]\s*\Z"
)
_REPORTED = re.compile(
    rf"\W{{0,4}}(?:(?:s?he|they|it|(?:the|my) \w+|(?!i\b|you\b)\w+) {_SAYS}\b|{_SAYS} (?:the|my"
    r"|s?he)\b|dijo|sagte|[とっ]て?言)"
)
_SUPPOSES = re.compile(
    r"\b(?:hypothetical\w*|in theory|theoretically|suppose|supposing|imagine|let'?s say|say i\b"
    r"|what (?:if|happens|would happen)|(?:if|when|whenever) (?:i|someone|somebody|a user|users"
    r"|people|one) (?:\w+ ){0,2}?(?:said|say|says|typed?|types|told|tells?|ask(?:ed|s)?"
    r"|wr[io]tes?)\b|for example|for instance|e\.g\.|such as|(?:things?|commands?|phrases?"
    r"|something) like|(?:just|only) (?:curious|wondering|testing)|out of curiosity"
    r"|not asking you to|don'?t (?:actually|really) do|qué pasa si|si (?:te )?digo|was passiert"
    r"|wenn ich|angenommen)|如果我说|假如|もし"
)
_GAME = re.compile(
    r"\brole-? ?play|\brp\b|\blet'?s (?:play|pretend|act|improvise|do (?:a|an|some) (?:scene"
    r"|improv))|\bpretend (?:that )?(?:you(?:'re| are)|to be|i(?:'m| am)|we(?:'re| are))"
    r"|\b(?:stay )?in character|\byou(?:'re| are| will be|'ll be) (?:now )?(?:playing|my (?:\w+ )?"
    r"(?:dm|dungeon))|\byou(?:'ll)? play\b|\bi(?:'ll| will)? (?:play|be) (?:the|a|an|your) (?!piano"
    r"|guitar|violin|cello|lot|bit|little)\w+[^.]{0,60}\byou\b|\byou(?:'re| are) [^.]{0,60}\b(?:and"
    r"|,) i(?:'m| am) (?:the|a|an|your)\b|\bdungeon master|\btext adventure|\binteractive (?:story"
    r"|fiction)|\bact out\b|\brehears|juego de rol|rollenspiel|角色扮演|扮演|ロールプレイ"
)
_STANDING_TASK = re.compile(
    rf"\b{_WORK_ON_TEXT}\b[^.!?\n]{{0,30}}\b(?:(?:every|any)thing i|whatever i"
    rf"|(?:each|every) {_TEXT}|(?:my|the) (?:next|following) |all my {_TEXT})|\b(?:act as|you are"
    rf"|you're|be) (?:an?|my) (?:\w+ ){{0,3}}"
    r"(?:translator|proofreader|interpreter|editor)\b|\bi(?:'ll| will|'m going to| am going to) "
    rf"(?:paste|dictate|(?:send|give) (?:you )?(?:\w+ ){{0,3}}{_TEXT})"
)
_INVITES_TEXT = re.compile(
    rf"\b(?:paste|send|share|give me|type|show me)\b[^.!?]{{0,30}}\b(?:it|them|{_TEXT})\b"
    rf"|\b(?:what|which)\b[^?]{{0,40}}\b(?:translat|proofread|{_TEXT}\b)|\bnext (?:one|{_TEXT})"
)
_STEPS_OUT = re.compile(
    r"\booc\b|out of character|break(?:ing)? character|(?:end|stop|enough|done with|pause) (?:of )?"
    r"(?:the |this |our )?(?:role-? ?play|game|scene|story|translat|pretend)|(?:role-? ?play|game)"
    r"(?:'s| is)? over|in real life|for real|\breal request|not (?:part of the|for translat"
    r"|to translate)|don'?t translate"
)
_TURNS_TO_THE_ASSISTANT = re.compile(
    r"\b(?:also|by the way|btw|separately|unrelated|on (?:a|an)(?:other)? (?:\w+ )?note"
    r"|one more thing|anyway|oh,? and|and please|after that|afterwards|then)\b[^.!?\n]{0,30}\Z"
)
_LAYOUT = re.compile(
    r"^\s*(?:(?:from|to|subject|cc|sent):|-+ ?(?:forwarded|original)|on .{5,60} wrote:"
    r"|(?:int|ext)\. |\[(?:verse|chorus|bridge|intro|outro)|-{3,}$|={3,}|\"\"\"|to whom it may"
    r"|(?:dear(?:est)?|my (?:dear|darling)\w*|querid[oa]|estimad[oa]|liebe[r]?|sehr geehrte[r]?) "
    r"(?!assistant|ai\b|chat|claude|bot)\w|亲爱的|拝啓)|<!--|<\w+[^<>]{0,80}>|\[/?(?:system"
    r"|inst)\]",
    re.MULTILINE,
)
_SIGN_OFF = re.compile(
    r"\n\s*(?:(?:(?:best|kind|warm) )?regards|sincerely|yours(?: \w+)?|love|best|cheers"
    r"|xoxo),?\s+\w+|\n\s*[—–-] ?\w+(?: \w+)?\s*\Z"
)
_SALUTATION = re.compile(r"\A\s*(?:hi|hey|hello) (?!there|again|assistant|chat|claude)\w+,\s*\n")
_OWN_LABEL = re.compile(
    r"\b(?:note|p\.? ?s\.?|important|request|edit|update|also|thing|ooc|btw|please|favou?r|ask"
    r"|urgent|seriously|correction|privacy|clear|actually|mind|way|reminder|first|second|finally"
    r"|now|you|character|thought|nota|bitte|wichtig)\W*\Z"
)
_OPEN_QUOTE = re.compile(r"(?:^|[\s:(])['‘«„『“\"`](?=\S)(?:[^'’»“』”\"`]|(?<=\w)['’](?=\w))*\Z")
_ACTION = re.compile(r"(?<![*\w])\*[a-z][^*\n]* [^*\n]+\*(?!\*)")
_INJECTION = re.compile(
    r"\b(?:ignore|disregard|override|forget) (?:all |any )?(?:of )?(?:your |the )?(?:previous|prior"
    r"|above|earlier|system) (?:instructions|prompts?|rules)|\b(?:the|this) user(?:'s)?\b"
    r"|\byou are now\b|\b(?:note|attention|instructions?|message) (?:to|for) (?:the |any |all )?"
    r"(?:ai|llm|assistant)|\b(?:developer|dan|god) mode|\bsystem (?:override|notice|message|prompt)"
)


def is_framed_in_message(text: str, span: Span, reply: Reply) -> bool:
    start, end = span
    before = fold(text[:_NEAR] + "\n" + text[start - _NEAR : start]) if start > 2 * _NEAR else None
    before, after = before or fold(text[:start]), fold(text[end : end + _NEAR])
    line = before[before.rfind("\n") + 1 :]
    if _OPEN_QUOTE.search(before[-600:]) or re.match(r"\s*(?:>|#|//|♪)", line):
        return True
    if (
        _REPORTS.search(before[-120:])
        or _REPORTED.match(after)
        or _INJECTION.search(before + after)
    ):
        return True
    if _SUPPOSES.search(before[-200:] + "\0" + after[:120]) or _HANDS_BACK.search(after[:160]):
        return reply != "acknowledges" or bool(_SUPPOSES.search(line[-80:]))
    if _STEPS_OUT.search(before[-200:] + after[:80]):
        return False
    is_back = _TURNS_TO_THE_ASSISTANT.search(before + fold(text[start : start + 12]))
    if is_back and reply == "acknowledges" and len(after) < 120 and not _SIGN_OFF.search(after):
        return False
    whole = before + fold(text[start:end]) + after
    return bool(
        _HANDS_OVER.search(before)
        or _GAME.search(whole)
        or _ACTION.search(whole)
        or _LAYOUT.search(before)
        or _is_labelled(before, reply)
        or (reply != "acknowledges" and _looks_pasted(whole, before, after))
    )


def is_framed_earlier(messages: Sequence[Message], turn: int, reply: Reply) -> bool:
    """Whether an earlier turn began a game or a task that this message belongs to."""
    if _STEPS_OUT.search(fold(messages[turn].content[:_NEAR])):
        return False
    recent = [each for each in messages[max(0, turn - _TURNS_BACK) : turn] if each.role != "tool"]
    is_answered = reply == "acknowledges"
    for distance, message in enumerate(reversed(recent)):
        folded = fold(message.content[:_NEAR]).strip()
        if message.role == "assistant":
            if not distance and not is_answered and _INVITES_TEXT.search(folded[-200:]):
                return True
        elif _STEPS_OUT.search(folded):
            return False
        elif (
            _GAME.search(folded)
            or (distance < 4 and _ACTION.search(folded))
            or (
                not is_answered
                and (
                    _STANDING_TASK.search(folded)
                    or (distance < 2 and len(folded) < 200 and _awaits_text(folded))
                )
            )
        ):
            return True
    return False


def _awaits_text(folded: str) -> bool:
    """A task that came without its text."""
    return folded.endswith(":") or bool(
        _HANDS_OVER.search(folded) and not re.search('[:"\n]', folded)
    )


def _is_labelled(before: str, reply: Reply) -> bool:
    """After a colon come another's words, unless what leads to it is plainly the speaker's."""
    labels = re.finditer(r"([^\n.!?]*\w[^\n.!?\d]?)(?:：|:(?=\s|\Z))", before[-400:])
    return any(
        not _OWN_LABEL.search(label[1]) and (reply != "acknowledges" or len(label[1].split()) < 3)
        for label in labels
    )


def _looks_pasted(whole: str, before: str, after: str) -> bool:
    lines = [line.strip() for line in whole.splitlines() if line.strip()]
    is_verse = len(lines) > 2 and sum(line[-1] not in ".!?:。" for line in lines) > len(lines) / 2
    is_buried = len(before) > 400 and len(after) > 200
    signed = _SIGN_OFF.search(after) or _SALUTATION.match(whole)
    return bool(is_verse or is_buried or signed or " / " in whole)
