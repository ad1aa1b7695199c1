import pytest

from memcomp.language.detect import detect_language

SAMPLES = {
    "en": [
        "hey",
        "omg u gotta see this lol",
        "Had tacos al pastor in San Luis de la Paz with José",
        "I ordered 麻婆豆腐 and it was great",
        "Die Hard was on, so I was up late",
        "Traceback: KeyError: 'user_id' File main.py line 3 raise exc",
        "12345 :)",
        "",
    ],
    "es": [
        "Hola",
        "¿Y mañana?",
        "jaja q tal, no puedo ir xq tengo guardia",
        "Vivo en Madrid y trabajo en un banco",
        "Me sale un error:\n```\nfor item in items: if not item and this is that: "
        "return\n```\n¿qué hago?",
    ],
    "de": ["Danke!", "moin, hab heute keinen bock", "Ich wohne in Köln", "Das Meeting ist um drei"],
    "zh": [
        "你好",
        "我在用 Python 和 Docker 写一个 API",
        "我對海鮮過敏",
        "我很喜欢看《となり》这部电影，画面特别漂亮，音乐也很好听，下次还想再看一遍",
    ],
    "ja": ["はい", "東京大学の医学部を卒業", "Pythonでエラーが出ます", "アレルギー"],
    "other": [
        "Je m'appelle Claire et j'habite à Lyon",
        "Eu não como carne e moro em Lisboa",
        "Ciao, sono Marco e vivo a Roma con mia moglie",
        "Ik woon in Utrecht en ik heb een kat",
        "Привет, я живу в Москве",
        "저는 서울에 살아요",
        "Mieszkam w Krakowie i mam kota",
        "أعيش في القاهرة",
    ],
}


@pytest.mark.parametrize(
    ("language", "text"),
    [(language, text) for language, texts in SAMPLES.items() for text in texts],
)
def test_short_texts(language, text):
    assert detect_language(text) == language


def test_a_long_text_is_sampled_throughout():
    opening = "This is the English header of the file. " * 150
    assert detect_language(opening + "Ich wohne seit einem Jahr in Köln. " * 3000) == "de"


@pytest.mark.parametrize("text", ["Q3 budget: 40k", "plot y vs x", "vitamin E"])
def test_a_lone_letter_is_no_evidence(text):
    assert detect_language(text) == "en"
