"""Which of the supported languages a text is in: by script, then by its commonest words."""

import re
from typing import Literal

from memcomp.language import function_words
from memcomp.language.cues import HAN, HIRAGANA, KATAKANA, fold
from memcomp.language.function_words import word_set

Language = Literal["en", "es", "de", "zh", "ja", "other"]

_SAMPLES = 12
_SAMPLE_CHARS = 400
_SURE_WORDS = 20
_NOT_PROSE = re.compile(r"```.*?```|`[^`\n]{1,80}`|https?://\S+|\[redacted\]", re.DOTALL)
_HAN = re.compile(f"[{HAN}]")
_HIRAGANA = re.compile(f"[{HIRAGANA}]")
_KATAKANA = re.compile(f"[{KATAKANA}]")
_OTHER_SCRIPT = re.compile("[\u0370-\u1dff\uac00-\ud7af]")
_LATIN_WORD = re.compile("[a-zß-öø-ɏ\u1e00-\u1eff]+(?:'[a-z]+)?")

# The unsupported neighbours are listed so that they are not taken for Spanish or German.
_COMMON: tuple[tuple[Language, frozenset[str]], ...] = (
    (
        "en",
        function_words.ENGLISH
        | word_set(
            """hi hey hello yo ya ha see take care later
            thanks thank thx please pls yes yeah yep nope lol omg idk btw tbh u
            ur good great nice love know think want need going today tomorrow yesterday new work"""
        ),
    ),
    (
        "es",
        function_words.SPANISH
        | word_set(
            """hola gracias buenos buenas bueno días dias tardes noches adiós vale jaja jajaja xq
            pq q tb quiero necesito gusta vivo trabajo llamo años hoy ayer mañana favor tal
            tambien mas luego hermana hermano casa mudado mudé mudamos dejado empezado"""
        ),
    ),
    (
        "de",
        function_words.GERMAN
        | word_set(
            """hallo danke bitte guten gut morgen tag abend tschüss nein nee moin servus geht
            geht's gehts heute gestern wohne arbeite heiße möchte brauche mag gern gerne jahre
            vielen dank nix nen ne klar bock"""
        ),
    ),
    (  # French
        "other",
        word_set(
            """je j'ai j'habite j'aime tu il elle nous vous ils le la les un une des du de et est
            c'est suis sont pas ne que qui dans pour avec sur mon ma mes ce cette mais très oui
            bonjour salut merci ça va au aux à en me se on y a comment moi plus n'ai m'appelle"""
        ),
    ),
    (  # Portuguese
        "other",
        word_set(
            """eu você ele ela não sim um uma o os a as do da dos das no na em com para por que
            de é e são estou está tenho meu minha muito mas mais também obrigado obrigada olá oi
            tudo bem isso foi sou se me como ao moro"""
        ),
    ),
    (  # Italian
        "other",
        word_set(
            """io lui lei noi il lo la gli le i un una di del della che non è e sono ho ha mio
            mia per con ma anche molto ciao grazie come questo mi ti si sei nel alla più a in da
            stai"""
        ),
    ),
    (  # Dutch
        "other",
        word_set(
            """ik jij je hij zij wij we de het een en van niet is ben zijn heb heeft mijn met
            voor op dat die maar ook naar hoe wat bedankt hoi dank geen wel er in te aan woon"""
        ),
    ),
    (  # Swedish, Danish and Norwegian
        "other",
        word_set(
            "jag jeg och og är er inte ikke det att at en ett på har min med som för til hej i"
        ),
    ),
    (  # Polish, Czech, Turkish, Finnish, Indonesian, Vietnamese
        "other",
        word_set(
            """się jest jestem nie że w z na mam jak cześć jsem ve bir bu ben için çok değil
            merhaba olen minä että ei saya aku yang dan tidak ini itu di dengan tôi là và không
            của có"""
        ),
    ),
)
_LETTERS: dict[Language, re.Pattern[str]] = {
    "es": re.compile("[ñ¿¡]"),
    "de": re.compile("ß|[äöü](?:ch|ck|h[lnr]|tz|ss)"),
    "other": re.compile("[ãõåøæœêîôûłąęśżşğıěřůőűơưđ\u1ea0-\u1eff]"),
}


def detect_language(text: str) -> Language:
    """The main language of `text`. Text that gives no evidence counts as English."""
    sample = fold(_NOT_PROSE.sub(" ", _sample(text)))
    words = _LATIN_WORD.findall(sample)
    if not sample.isascii():
        han, hiragana, katakana, other = (
            len(script.findall(sample)) for script in (_HAN, _HIRAGANA, _KATAKANA, _OTHER_SCRIPT)
        )
        # A word is about two CJK characters, or four letters elsewhere. Latin words count for less
        # than that, as product names and code turn up in every language.
        cjk = han + hiragana + katakana
        if max(cjk, other / 2) > len(words):
            if other / 2 > cjk:
                return "other"
            return "ja" if hiragana * 10 > cjk or (hiragana + katakana) * 4 > cjk else "zh"
    return _by_words(sample, words)


def _by_words(sample: str, words: list[str]) -> Language:
    scores: dict[Language, float] = {}
    for language, common in _COMMON:
        found = list(filter(common.__contains__, words))
        if language == "en" and 2 * len(found) > len(words) >= _SURE_WORDS:
            return "en"
        telling = any(len(word) > 1 for word in found)  # a lone "q" or "y" may be anything
        scores[language] = max(scores.get(language, 0), len(found) if telling else 0)
    if not sample.isascii():
        for language, letters in _LETTERS.items():
            scores[language] += len(letters.findall(sample)) / 2
    best = max(scores, key=lambda language: scores[language])  # English wins a tie
    # Prose is about half common words. Far fewer, and it is logs, or a language with no list here.
    if len(words) >= 8 and scores[best] < len(words) / 8:
        accented = sum(not word.isascii() for word in words)
        return "other" if accented > len(words) / 8 else "en"
    return best


def _sample(text: str) -> str:
    if len(text) <= _SAMPLES * _SAMPLE_CHARS:
        return text
    step = len(text) // _SAMPLES
    return "\n".join(text[i * step : i * step + _SAMPLE_CHARS] for i in range(_SAMPLES))
