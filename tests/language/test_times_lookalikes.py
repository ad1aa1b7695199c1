"""Titles, idioms and other people's words, beside the dates that resemble them."""

from datetime import date

import pytest

from memcomp.language.times import replace_times, resolve_times

MONDAY = date(2025, 3, 3)


def rewritten(text, language, tense=None):
    return replace_times(text, resolve_times(text, MONDAY, language, tense))


@pytest.mark.parametrize("tense", [None, "past", "future"])
@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "kids today are always on their phones"),
        ("en", "Today, most people rent"),
        ("en", "printer is yesterday's news"),
        ("en", "watched Freaky Friday with daughter"),
        ("en", "saw Wednesday on Netflix"),
        ("en", "made Sunday roast"),
        ("en", "took Friday off"),
        ("en", "lease runs for about two years from now"),
        ("en", "tomorrow Never Dies is favorite Bond film"),
        ("en", "Yesterday is my favorite Beatles song"),
        ("en", "we had met two years ago at that point"),
        ("en", "always says I'll start diet tomorrow"),
        ("en", "dad said: I'll pay you tomorrow"),
        ("en", "dad told me 'I'll pay you tomorrow' and left"),
        ("en", "sign at pub says free beer tomorrow"),
        ("en", "will learn Spanish in 3 months"),
        ("es", "tengo turno de mañana"),
        ("es", "trabajo de mañana y estudio de noche"),
        ("es", "trabajo mañana y noche"),
        ("es", "el día de mañana quiero ser médica"),
        ("es", "los jóvenes de hoy no leen"),
        ("es", "leo el diario Hoy"),
        ("es", "compré una tele el Viernes Negro"),
        ("es", "vivo en Lima hace dos años"),
        ("es", "escribió «te pago mañana»"),
        ("de", "habe vor zwei Wochen in Italien zu bleiben"),
        ("de", "die Jugend von heute"),
        ("de", "das ist Schnee von gestern"),
        ("de", "lese die Zeitung Heute"),
        ("de", "gehe einmal in zwei Wochen schwimmen"),
        ("de", "sind in der nächsten Woche nach Neapel gefahren"),
        ("de", "sagte „ich zahle morgen“"),
        ("zh", "我每天都说明天开始减肥"),
        ("zh", "我相信明天会更好"),
        ("zh", "在黑色星期五买了电视"),
        ("zh", "婚礼三天前我感冒了"),
        ("zh", "我必须在三天前提交"),
        ("zh", "买了这本周刊"),
        ("zh", "这个病是后天的"),
        ("ja", "出発する3日前に風邪をひいた"),
        ("ja", "毎回2日前に予約する"),
        ("ja", "今日では誰もが持っている"),
        ("ja", "明日は我が身だ"),
        ("ja", "いつも明日払うと言う"),
    ],
)
def test_what_only_looks_like_a_date_stays(language, text, tense):
    assert rewritten(text, language, tense) == text


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "took kids today to zoo", "took kids on 3 March to zoo"),
        ("en", "Yesterday Ana Lopez was promoted", "On 2 March Ana Lopez was promoted"),
        ("en", "broke arm Friday night", "broke arm on night of 28 February"),
        ("en", "Ana said she leaves tomorrow", "Ana said she leaves on 4 March"),
        (
            "en",
            "Ana's exam is tomorrow at Jess' school",
            "Ana's exam is on 4 March at Jess' school",
        ),
        ("es", "la reunión de mañana", "la reunión del 4 de marzo"),
        (
            "de",
            "habe vor drei Tagen angefangen zu laufen",
            "habe am 28. Februar angefangen zu laufen",
        ),
        ("zh", "我妈妈三天前住院了", "我妈妈2月28日住院了"),
        ("ja", "私は3日前に退院した", "私は2月28日に退院した"),
    ],
)
def test_a_date_that_resembles_one_is_resolved(language, text, expected):
    assert rewritten(text, language) == expected
