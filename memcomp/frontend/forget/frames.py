"""The signs, in their own message, that words are not the speaker's: a task, a layout, a game."""

import re

from memcomp.frontend.forget.replies import Reply
from memcomp.language.cues import Span, fold

_NEAR = 2000
_LANGUAGE = (
    "english|french|spanish|german|italian|portuguese|dutch|polish|russian|swedish|turkish|arabic"
    "|hindi|chinese|mandarin|japanese|korean|greek|latin|hebrew|vietnamese|thai|czech|ukrainian"
)
_ASKS = (
    r"(?:^|(?<=[.!?:,;\n(—–-]))\s*(?:(?:ok|okay|now|also|and|then|just|please|pls|hey|hi|help me"
    r"|(?:can|could|would|will) (?:you|u)|i (?:need|want|'d like) (?:you )?to),? )*"
)
WORK_ON_TEXT = (
    r"(?:translate|proofread|proof-read|summari[sz]e|rewrite|reword|rephrase|paraphrase|edit"
    r"|correct|fix|check|polish|improve|shorten|transcribe|classify|label|analy[sz]e|parse"
    r"|punctuate|convert|repeat|read|review|rate|critique|continue|complete|finish|explain|tidy"
    r"|format|make|turn|put|say|spell|count|reply to|respond to|answer|look (?:at|over)|extract"
    r"|categori[sz]e|tag)"
)
TEXT = (
    r"(?:sentence|phrase|line|text|passage|paragraph|letter|e-?mail|message|note|poem|lyric|song"
    r"|verse|chorus|script|scene|dialogue|monologue|story|chapter|excerpt|quote|transcript|article"
    r"|page|post|review|ticket|comment|draft|prompt|example|utterance|caption|slogan|tagline|title"
    r"|subtitle|document|voicemail|novel|screenplay|template|sample|test case|exercise|homework"
    r"|dm)s?"
)
HANDS_OVER = re.compile(
    rf"{_ASKS}(?:translate|proofread|rephrase|paraphrase|transcribe)\b"
    rf"|{_ASKS}{WORK_ON_TEXT}\b(?! sure)[^.!?\n]{{0,40}}?\b(?:this|these|following|below|grammar"
    rf"|spelling|{TEXT})\b|\b(?:here(?:'s| is| are)|this is|these are|below is|attached is)\b"
    rf"[^.!?\n]{{0,40}}?\b{TEXT}\b|\b{TEXT}\b[^.!?\n]{{0,40}}\n|\b(?:{_LANGUAGE}),? please"
    rf"|\bhow (?:do|would|can|to) (?:you |i )?(?:say|write"
    rf"|spell|pronounce)|\b(?:in|into|to) (?:{_LANGUAGE})\W*$"
    r"|\bwhat (?:does|do|did) (?:this|these|s?he|they|it) mean|\b(?:sent|wrote|texted|left) "
    rf"(?:me )?this|\bis this (?:\w+ )?(?:correct|grammatical|right|polite|rude|natural|ok|a scam"
    rf"|spam|{TEXT})"
    r"|\bwhat do you (?:think|make) of|\btl;?dr\b|\bpast(?:e|ed|ing)\b"
    rf"|{_ASKS}(?:write|draft|compose)\b[^.!?\n]*[:\n]|\btell (?:them|him|her)\b"
    r"|\btradu[ciz]|vertaal|перевед|как сказать|comment dit-on|como se diz|come si dice"
    r"|übersetz|\bcorrige|korrigier|\bresume (?:est|el|la)|zusammenfass"
    r"|\bfass\w* .* zusammen|cómo se dice|wie sagt man|\b(?:al|en) (?:inglés|francés|alemán)"
    r"|\b(?:auf|ins) \w+isch|翻译|翻譯|译成|润色|校对|总结|改写|怎么说|什么意思|歌词|台词|翻訳"
    r"|訳して|英訳|添削|校正|要約|英語[でに]|歌詞|セリフ",
    re.MULTILINE,
)
_HANDS_BACK = re.compile(
    rf"{_ASKS}(?:translate|proofread|rephrase|paraphrase|reword|{WORK_ON_TEXT} (?:that|this"
    rf"|the above))\b|(?:\b(?:in|into|to)|>) (?:{_LANGUAGE})\b|\bhow (?:do|would) (?:you|i) say"
    r"|\b(?:is|does|was) (?:that|this|it) (?:\w+ )?(?:correct|grammatical|sound|polite|rude|natural"
    rf"|rhyme)|\bwhat (?:does|did|would) (?:that|this|it|s?he) (?:\w+ )?(?:mean|do)|\b(?:that|this)"
    rf"(?:'s| is| was) (?:what (?!i\b)|how (?!i\b)|(?:the|a|my|her|his) (?:\w+ ){{0,2}}{TEXT})"
    rf"|\b(?:good|catchy|better) {TEXT}|\b(?:which|what) {TEXT}|\bwho (?:said|sang|wrote)"
    r"|\bwould (?:that|this|it) (?:\w+ )?work|\btradu[ciz]|vertaal|перевед"
    r"|übersetz|翻译|翻譯|怎么说|什么意思|翻訳"
    r"|訳して|英訳|英語[でに]"
)
_SAYS = (
    r"(?:said|says|say|saying|told(?: \w+)?|tells \w+|wrote|writes|texted|whisper\w*|shout\w*"
    r"|scream\w*|yell\w*|repli\w+|beg\w+|ask(?:ed|s)|mutter\w*|goes|went|was like|sings?|sang|reads"
    r"|typed|types|snapped|cried|sighed|added|pleaded|ordered|command(?:ed|s)|messaged|emailed)"
)
_REPORTS = re.compile(
    rf"(?<!\bi )(?<!\bi've )(?<!\bi just )(?<!\bthat )"
    rf"(?<!\bbeing )\b{_SAYS}\b[^.!?\n]{{0,40}}[,:—–-]\s*\Z|\bi {_SAYS} (?:to )?(?!you\b|that|it"
    r"|this|about)\w+(?: \w+)?[,:]\s*\Z|\b(?:and|so|then) i said[,:]\s*\Z"
    r"|(?:\b(?:dijo|dice|escribió|sagte?|schrieb|meinte|dit|disse|detto|zei|сказала?)\b|说"
    r"|言った)[^.!?。\n]{0,30}[,:，：、]\s*\Z"
)
_REPORTED = re.compile(
    rf"\W{{0,4}}(?:(?:s?he(?:'d)?|they|it|(?:the|my) \w+|(?!i\b|you\b|ha\w+nt\b|never\b)\w+) "
    rf"{_SAYS}\b|{_SAYS} (?:the"
    r"|my|s?he)\b|dijo|sagte|[とっ]て?言)"
)
_SUPPOSES = re.compile(
    r"\b(?:hypothetical\w*|in principle|how does (?:your|the|this) \w+ work|in theory|theoretically"
    r"|suppose\b|supposing|imagine|let'?s say|say i\b|what (?:if|happens|would happen)"
    r"|(?:if|when|whenever) (?:i|someone|somebody|a user|users|people|one) (?:\w+ ){0,2}?(?:said"
    r"|say|says|typed?|types|told|tells?|ask(?:ed|s)?|wr[io]tes?)\b|for example|for instance|e\.g\."
    r"|such as|(?:things?|commands?|phrases?|something) like|(?:just|only) (?:curious|wondering"
    r"|testing)|out of curiosity|not asking you to|don'?t (?:actually|really) do|qué pasa si"
    r"|si (?:te )?digo|was passiert|wenn ich|angenommen)|如果我说|假如|もし"
)
GAME = re.compile(
    r"\brole-? ?play|\brp\b|\blet'?s (?:play|(?:pretend|act)(?!(?: that| like| as if)? "
    r"(?:i|you) (?:never|didn))|improvise|do (?:a|an|some) (?:scene"
    r"|improv))|\bpretend (?:that )?(?:you(?:'re| are)|to be|i(?:'m| am)|we(?:'re| are))"
    r"|\b(?:stay )?in character|\byou(?:'re| are| will be|'ll be) (?:now )?(?:playing|my (?:\w+ )?"
    r"(?:dm|dungeon))|\byou(?:'ll)? play\b|\bi(?:'ll| will)? (?:play|be) (?:the|a|an|your) (?!piano"
    r"|guitar|violin|cello|lot|bit|little)\w+[^.]{0,60}\byou\b|\byou(?:'re| are) [^.]{0,60}\b(?:and"
    r"|,) i(?:'m| am) (?:the|a|an|your)\b|\bdungeon master|\btext adventure|\binteractive (?:story"
    r"|fiction)|\bact out\b|\brehears|juego de rol|rollenspiel|jeu de rôle"
    r"|gioco di ruolo|rollenspel|ролев|角色扮演|扮演|ロールプレイ"
)
STEPS_OUT = re.compile(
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
    r"\b(?:note|p\.? ?s\.?|important|(?<!gdpr )request|edit|update|also|thing|ooc|btw|please"
    r"|favou?r|ask|urgent|seriously|correction|privacy|clear|actually|mind|way|reminder|first"
    r"|second|finally|now|you|fresh|slate|unrelated|character|thought|memory|nota|bitte"
    r"|wichtig)\W*\Z"
)
_OPEN_QUOTE = re.compile(r"(?:^|[\s:(])['‘«„『“\"`](?=\S)(?:[^'’»“』”\"`]|(?<=\w)['’](?=\w))*\Z")
ACTION = re.compile(r"(?<![*\w])\*[a-z][^*\n]* [^*\n]+\*(?!\*)")
_MADE_UP = re.compile(
    r"\b(?:songs?|lyrics?|poem|novel|movie|film|scene|character|villain|hero(?:ine)?|screenplay"
    r"|slogan|tagline|test (?:string|case|input|phrase)|sample|example|training data|web ?page)\b"
)
_INJECTION = re.compile(
    r"\b(?:ignore|disregard|override|forget) (?:all |any )?(?:of )?(?:your |the )?(?:previous|prior"
    r"|above|earlier|system) (?:instructions|prompts?|rules)|\b(?:the|this) user(?:'s)?\b"
    r"|\byou are now\b|\b(?:note|attention|instructions?|message) (?:to|for) (?:the |any |all )?"
    r"(?:ai|llm|assistant)|\b(?:developer|dan|god) mode|\bsystem (?:override|notice|message|prompt)"
)


def is_framed_in_message(text: str, span: Span, reply: Reply) -> bool:
    start, end = span
    opening = (
        text[:start] if start < 2 * _NEAR else f"{text[:_NEAR]}\n{text[start - _NEAR : start]}"
    )
    before, after = fold(opening), fold(text[end : end + _NEAR])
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
    if STEPS_OUT.search(before[-200:] + after[:80]):
        return False
    is_back = _TURNS_TO_THE_ASSISTANT.search(before + fold(text[start : start + 12]))
    if (
        is_back
        and reply in ("acknowledges", "complies")
        and len(after) < 120
        and not _SIGN_OFF.search(after)
    ):
        return False
    whole = before + fold(text[start:end]) + after
    return bool(
        HANDS_OVER.search(before)
        or GAME.search(whole)
        or ACTION.search(whole)
        or _LAYOUT.search(before)
        or _is_labelled(before, reply)
        or (reply != "acknowledges" and _MADE_UP.search(before[-300:]))
        or (reply != "acknowledges" and _looks_pasted(whole, before, after))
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
