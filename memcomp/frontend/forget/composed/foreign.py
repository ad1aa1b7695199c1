"""The same parts in other languages, whose grammar is not read. The lists are model-written.

The topic is a category that the request names, or a word that it shares with what the speaker said.
"""

import re
from collections.abc import Sequence

from memcomp.conversation import Message
from memcomp.frontend.forget.categories import category_called
from memcomp.frontend.forget.composed.wish import Wish
from memcomp.frontend.forget.naming import topic_of
from memcomp.frontend.forget.stems import HAN_WORD, WORD, content_stems
from memcomp.frontend.forget.wording.forms import Clarity, Form, Reading, muted
from memcomp.language.cues import CJK, fold
from memcomp.language.function_words import word_set
from memcomp.language.sentence_spans import sentence_spans

# Each line holds one or two languages. `_` is a space.
_NOT_TO_KEEP = r"""
    no_(?:quiero_que_)?(?:l[oa]_|me_)?(?:recuerdes|guardes|almacenes|memorices)
    (?:brauchst|musst|sollst)_du_(?:dir_)?nicht_(?:zu_)?(?:merken|speichern)
    (?:merke?_dir|speichere?)_(?:\w+_){0,3}nichts? nicht,_dass_du_.{0,50}(?:merkst|speicherst)
    ne_(?:l[ea]_)?(?:retiens|mémorise|garde(?=.*mémoire))_(?:pas|rien)
    veux_pas_que_tu_(?:retiennes|te_souviennes)
    não_(?:quero_que_(?:você_)?)?(?:guarde|memorize)s? non_(?:ricordar|memorizzar)(?:e|lo)
    onthoud_(?:\w+_){0,3}niet nie_(?:zapamiętuj|zapisuj) не_(?:запоминай|сохраняй)
    jangan_(?:di)?simpan yaad_mat_rakh\w+
    (?:别|不要|不用)再?(?:记[住着录下得]?|保存)(?!错|恨)
    (?:覚え|記憶し|保存し|記録し)(?:ないで|なくていい) (?:聞かな|言わな)かったことに 기억하지_?마
"""
_FORGET = r"""
    olv[ií]d(?:a|á|es|ate|alo|ar) vergiss vergisst(?=\W*$) vergessen_sie oubliez? esque[cç][ae]
    dimentica(?:ti|lo)?
    vergeet zapomnij glöm glem unut lupakan bhool_ja\w+ забудь(?:те)?
    忘[掉记了](?=.) 忘れて(?!た|い|し)
    잊어
"""
_DELETE = r"""
    b[oó]rra(?:l[oa]s?|r)? borres elimines elim[ií]na(?:l[oa]s?|r)? quita(?:lo)? lösche?n?
    streiche? entferne?
    effacez? supprimez? apag(?:a|ue) cancella(?:l[oa])? rimuovi verwijder wis usuń wykasuj wymaż
    radera slet sil hapus hata_do удали(?:те)? сотри(?:те)? видали 删[掉除了] 清[除空]
    (?:消|削除)して 지워 삭제해
"""
_MEMORY = r"""
    (?:tu|su|sua|tua)_mem[oó]ria (?:sabes|recuerdas|guardado)_(?:de|sobre)_m[ií] dein\w*_gedächtnis
    über_mich (?:ta|votre)_mémoire sur_moi sobre_mim (?:su_)?di_me je_geheugen over_mij z_pamięci
    o_mnie ditt_minne om_mig hafızandan ingatan\w* memory_se yaad_se
    памяти обо_мне 你的?记忆 关于我 記憶
    私(?:のこと|について) 기억
"""
_SAID = r"""
    dije conté he_dicho acabo_de gesagt erzählt geschrieben ai_(?:dit|raconté) viens_de disse falei
    contei ho_detto verteld\w* gezegd zei (?:napisa|powiedzia|mówi)ł[ea]m sa berättade söyledi\w+
    bilang сказала? говорила? 刚才 刚刚 说的 今の さっき 言った 방금
"""
_ALL = """
    todo nada alles nichts tout rien tudo tutto niente wszystko allt alt semua вс[её] 所有 一切 全部
    すべて 전부 모두
"""
_ME = r"m[ií] mich moi mim di_me mij mnie mig мне 关于我 私 내_정보"
_REFUSES = r"no nicht\w* n(?=')|ne não non niet nie inte ikke jangan mat не 别 不要 没 ないで"
_ASKS_HOW = r"""
    c[oó]mo qué wie warum comment pourquoi come hoe jak hur nasıl bagaimana как se_(?:me|te|le)
    me_olvid\w+ si
    wenn 怎么 如何 为什么 如果 我(?:总是|经常|老是|又)?忘 方法 どう
"""
_SMALL_WORDS = word_set(
    """sobre para tengo estoy favor quiero meine meinem meiner habe bitte wieder dans avec pour suis
    plaît mémoire minha tenho
    você sono della mijn mnie jestem moje saya soal tolong meri mera wali baat меня"""
)


def _any(words: str) -> re.Pattern[str]:
    patterns = [word.replace("_", " ") for word in words.split()]
    unspaced = [each for each in patterns if re.search(f"[{CJK}가-힣]", each)]
    spaced = "|".join(each for each in patterns if each not in unspaced)
    return re.compile("|".join([rf"\b(?:{spaced})\b", *unspaced]))


_PARTS = tuple(map(_any, (_NOT_TO_KEEP, _FORGET, _DELETE, _MEMORY, _SAID, _ALL, _ME)))
_REFUSAL, _QUESTION = _any(_REFUSES), _any(_ASKS_HOW)
_OF_ANOTHER = _any(r"""
    ^(?:mi|mon|ma|minha|mia|él|ella|il|elle|ela)_(?:\w+_){0,3}(?:olvid|oubli|esque|dimen|borr)\w+
    dijo dice sagte? a_dit (?<!eu_)(?<!te_)disse (?<!ik_)zei powiedziała? (?<!я_)сказала?
    (?<!我)(?<!才)说
""")


def read_foreign(messages: Sequence[Message], turn: int) -> Wish | None:
    text = messages[turn].content
    folded = muted(fold(text))
    if not any(verbs.search(folded) for verbs in _PARTS[:3]):
        return None
    for start, end in sentence_spans(text):
        sentence = folded[start:end]
        denies, forgets, deletes, memory, said, is_all, me = (p.search(sentence) for p in _PARTS)
        verb = denies or forgets or deletes
        if not verb or not (denies or memory or (forgets and (said or (is_all and me)))):
            continue
        if re.search("[:：]", sentence) or _OF_ANOTHER.search(sentence):
            continue
        if _QUESTION.search(sentence, 0, verb.start() + 1) or (
            not denies and _REFUSAL.search(sentence)
        ):
            continue
        rest = sentence
        for part in _PARTS:
            rest = part.sub(" ", rest)
        topic = topic_of(_subject(rest, messages, turn))
        is_bare = (
            sum(
                len(word) > 4 or bool(HAN_WORD.match(word) and len(word) > 2)
                for word in WORD.findall(rest)
                if word not in _SMALL_WORDS
            )
            < 2
        )
        is_about = re.search(r"\b(?:sobre|über|sur|over|o|om|про|о|mis?|mein\w*|mon|ma)\b", rest)
        if not topic and (not is_bare or (is_about and not me)):
            continue
        form: Form = "topic" if topic else "last"
        if is_all and not topic:
            form = "memory" if me or memory else "everything" if said else "chat"
        clarity = Clarity.EXPLICIT if memory and not said else Clarity.LIKELY
        last = max(part.end() for part in (verb, said, memory) if part)
        stop = re.compile("[,，、;；]|$").search(sentence, last)
        end = end if topic or not stop else start + stop.start()
        act = start + verb.start(), end
        return Wish(Reading(form, (start, end), clarity), act, (topic,) if topic else ())
    return None


def _subject(rest: str, messages: Sequence[Message], turn: int) -> str:
    words = [word for word in _words(rest) if word not in _SMALL_WORDS and content_stems(word)]
    name = messages[turn].name
    said = [each.content for each in messages[:turn] if each.role == "user" and each.name == name]
    shared = [
        earlier
        for earlier in {word for text in said for word in _words(text)}
        if any(_is_same_word(fold(earlier), word) for word in words)
    ]
    named = [word for word in words if category_called(word)]
    return max(sorted(shared or named), key=len, default="")


def _words(text: str) -> list[str]:
    """A run of Han characters gives each pair in it."""
    return [
        word[at : at + 2] if HAN_WORD.match(word) else word
        for word in WORD.findall(text)
        for at in range(len(word) - 1 if HAN_WORD.match(word) else 1)
    ]


def _is_same_word(one: str, other: str) -> bool:
    """But for its ending."""
    if HAN_WORD.match(one):
        return one == other
    length = max(4, min(len(one), len(other)) - 1)
    return len(one) >= length and one[:length] == other[:length]
