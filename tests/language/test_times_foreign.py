from datetime import date

import pytest

from memcomp.language.times import format_day, format_month, replace_times, resolve_times

MONDAY = date(2023, 5, 8)


def rewritten(text, language, tense=None):
    return replace_times(text, resolve_times(text, MONDAY, language, tense))


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "Ayer corrí", "El 7 de mayo corrí"),
        ("es", "salí anoche", "salí la noche del 7 de mayo"),
        ("es", "vuelo mañana por la mañana", "vuelo el 9 de mayo por la mañana"),
        ("es", "vuelo pasado mañana", "vuelo el 10 de mayo"),
        ("es", "el partido de ayer", "el partido del 7 de mayo"),
        ("es", "enferma desde ayer", "enferma desde el 7 de mayo"),
        ("es", "corrí el viernes pasado", "corrí el 5 de mayo"),
        ("es", "corrí la semana pasada", "corrí la semana del 1 de mayo"),
        ("es", "me mudo el mes que viene", "me mudo en junio"),
        ("es", "el viaje del año pasado", "el viaje de 2022"),
        ("es", "fui el verano pasado", "fui en verano de 2022"),
        ("es", "fui en junio del año pasado", "fui en junio de 2022"),
        ("es", "me casé hace tres años", "me casé en 2020"),
        ("es", "vivo aquí desde hace 2 años", "vivo aquí desde 2021"),
        ("es", "vuelvo dentro de dos días", "vuelvo el 10 de mayo"),
        ("de", "Gestern war ich krank", "Am 7. Mai war ich krank"),
        ("de", "Morgen fliege ich", "Am 9. Mai fliege ich"),
        ("de", "war heute Morgen joggen", "war am 8. Mai morgens joggen"),
        ("de", "krank seit vorgestern", "krank seit dem 6. Mai"),
        ("de", "muss bis morgen fertig sein", "muss bis zum 9. Mai fertig sein"),
        ("de", "war letzten Freitag dort", "war am 5. Mai dort"),
        ("de", "war letzte Woche dort", "war in der Woche vom 1. Mai dort"),
        ("de", "fliege nächste Woche Dienstag", "fliege am 16. Mai"),
        ("de", "war am letzten Wochenende dort", "war am Wochenende vom 6. Mai dort"),
        ("de", "ziehe nächsten Monat um", "ziehe im Juni um"),
        ("de", "war am 21. April letzten Jahres dort", "war am 21. April 2022 dort"),
        ("de", "am Freitag vor zwei Wochen", "am Freitag in der Woche vom 24. April"),
        ("de", "Ende nächsten Monat", "Ende Juni"),
        ("de", "bin letztes Jahr umgezogen", "bin 2022 umgezogen"),
        ("de", "war letzten Sommer dort", "war im Sommer 2022 dort"),
        ("de", "habe vor drei Jahren geheiratet", "habe 2020 geheiratet"),
        ("de", "fliege in zwei Tagen", "fliege am 10. Mai"),
        ("zh", "我昨天去了医院", "我5月7日去了医院"),
        ("zh", "昨晚没睡好", "5月7日晚没睡好"),
        ("zh", "后天考试", "5月10日考试"),
        ("zh", "上周五见了他", "5月5日见了他"),
        ("zh", "上周一起吃了饭", "5月1日那周一起吃了饭"),
        ("zh", "下个星期三出差", "5月17日出差"),
        ("zh", "上个周末去爬山", "5月6日那个周末去爬山"),
        ("zh", "下个月15号搬家", "6月15日搬家"),
        ("zh", "去年十二月结婚", "2022年12月结婚"),
        ("zh", "去年夏天去了云南", "2022年夏天去了云南"),
        ("zh", "三年前毕业", "2020年毕业"),
        ("zh", "两个月前辞职", "3月辞职"),
        ("ja", "昨日病院に行った", "5月7日に病院に行った"),
        ("ja", "明日は試験です", "5月9日は試験です"),
        ("ja", "一昨日から熱がある", "5月6日から熱がある"),
        ("ja", "先週の金曜日に会った", "5月5日に会った"),
        ("ja", "先週京都に行った", "5月1日の週に京都に行った"),
        ("ja", "来月引っ越す", "6月に引っ越す"),
        ("ja", "去年の夏に行った", "2022年の夏に行った"),
        ("ja", "3年前に結婚した", "2020年に結婚した"),
        ("ja", "２ヶ月前に辞めた", "3月に辞めた"),
    ],
)
def test_a_relative_phrase_becomes_a_date_once(language, text, expected):
    assert rewritten(text, language) == expected
    assert rewritten(expected, language, "past") == expected


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("es", "corro por la mañana"),
        ("es", "¡Hasta mañana!"),
        ("es", "hoy en día es caro"),
        ("es", "hace unos días"),
        ("es", "hace tres años que vivo aquí"),
        ("es", "mi último año de carrera"),
        ("es", "nado los viernes"),
        ("de", "Guten Morgen"),
        ("de", "Bis morgen!"),
        ("de", "laufe jeden Morgen"),
        ("de", "mein letztes Jahr an der Uni"),
        ("de", "in der letzten Woche des Urlaubs"),
        ("de", "vor ein paar Tagen"),
        ("de", "habe es in drei Tagen geschrieben"),
        ("zh", "我以前天天跑步"),
        ("zh", "马上周末了"),
        ("zh", "几天前"),
        ("zh", "两三年前"),
        ("zh", "每周五游泳"),
        ("zh", "我喜欢《明天会更好》"),
        ("zh", "目前年薪三十万"),
        ("ja", "明日香さんに会った"),
        ("ja", "結婚式の3日前"),
        ("ja", "毎週金曜日に泳ぐ"),
        ("ja", "数日前"),
        ("other", "hier, yesterday"),
    ],
)
def test_other_phrases_stay_as_said(language, text):
    assert rewritten(text, language) == text
    assert rewritten(text, language, "past") == text


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("es", "el viernes", "el 12 de mayo"),
        ("de", "am Freitag", "am 12. Mai"),
        ("zh", "周五", "5月12日"),
        ("ja", "金曜日に", "5月12日に"),
    ],
)
def test_a_bare_weekday_needs_a_tense(language, text, expected):
    assert rewritten(text, language) == text
    assert rewritten(text, language, "future") == expected


@pytest.mark.parametrize(
    ("language", "full", "short", "month"),
    [
        ("en", "8 May 2023", "8 May", "May 2023"),
        ("es", "8 de mayo de 2023", "8 de mayo", "mayo de 2023"),
        ("de", "8. Mai 2023", "8. Mai", "Mai 2023"),
        ("zh", "2023年5月8日", "5月8日", "2023年5月"),
        ("ja", "2023年5月8日", "5月8日", "2023年5月"),
        ("other", "2023-05-08", "2023-05-08", "2023-05"),
    ],
)
def test_headings_are_written_and_read_back(language, full, short, month):
    assert format_day(MONDAY, language, True) == full
    assert format_day(MONDAY, language, False) == short
    assert format_month(MONDAY, language, True) == month
    if language != "other":
        (mention,) = resolve_times(full, date(2030, 1, 1), language)
        assert (mention.start, mention.relative) == (MONDAY, False)
