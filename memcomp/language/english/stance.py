"""What kind of statement a note is: its modality, and whether it must come first."""

import re

from memcomp.ir.units import Modality
from memcomp.language.english import grammar

_POSSIBLE = grammar.HEDGES | grammar.word_set("could would hopes hope hoping wishes wish i'd")
_PLANNED = grammar.word_set("will i'll we'll plans planning wants intends tomorrow upcoming eager")
_PLAN = re.compile(r"\bgoing to\b|\bnext (?:week|month|year|weekend|summer|\w+day)\b|\babout to\b")
_PREFERENCE = grammar.word_set(
    "loves likes enjoys prefers hates dislikes adores favorite favourite favorites fan hobby"
)
_HEALTH_WORDS = grammar.word_set(
    """allergic allergy allergies anaphylaxis anaphylactic epipen intolerant intolerance celiac
    coeliac diabetic diabetes insulin asthma asthmatic epilepsy epileptic seizure seizures pregnant
    pacemaker chemo chemotherapy dialysis diagnosed hypertension medication medications meds mg
    prescribed antidepressants warfarin anticoagulant anticoagulants thinners wheelchair suicidal
    sober migraines deaf colorblind disabled disability immunocompromised restraining abusive cancer
    hiv copd arthritis adhd autistic bipolar ptsd arrhythmia hemophilia haemophilia transplant
    dementia alzheimer's alzheimers parkinson's parkinsons sclerosis lupus crohn's leukemia tumor
    leukaemia tumour schizophrenia anemia anaemia fainted concussion overdose miscarriage biopsy"""
)
_PIN_REQUEST = re.compile(
    r"""^(?:(?:and|also|oh|ok|okay|just|please|important)\W+){0,3}
        (?:(?:can|could|will)\ you\ (?:please\ )?|i\ (?:want|need)\ you\ to\ )?
        (?:remember(?:\ that|\ this(?=[:,])|:|,|(?=\ (?:my|i|i'm|we|our)\b))
        |(?:keep|bear)\ in\ mind(?:\ that)?|(?:make\ a\ )?note\ that|for\ future\ reference
        |(?:don'?t|do\ not|never)\ forget(?:\ that|:|,|(?=\ (?:my|i|i'm)\b)))\W*""",
    re.I | re.X,
)


def pinned_part(sentence: str) -> str:
    """What follows "remember that", unless the speaker is only reminiscing."""
    request = _PIN_REQUEST.match(sentence)
    if not request:
        return ""
    rest = sentence[request.end() :]
    asks = "?" in rest and not re.search(r"(?i)\b(?:can|could|will) you", request[0])
    return "" if asks or re.match(r"(?:time|day|night)\b", rest) else rest


def is_personal(sentence: str) -> bool:
    return re.match(r"(?i)(?:i|my|our)\b", sentence) is not None and "you" not in sentence


def modality(keys: set[str], text: str) -> Modality:
    if not keys.isdisjoint(_POSSIBLE):
        return "possible"
    if not keys.isdisjoint(_PLANNED):
        return "planned"
    if ("to" in keys or "next" in keys) and _PLAN.search(text):
        return "planned"
    return "actual"


def is_preference(keys: set[str]) -> bool:
    return not keys.isdisjoint(_PREFERENCE)


def is_about_health(keys: set[str]) -> bool:
    return not keys.isdisjoint(_HEALTH_WORDS)
