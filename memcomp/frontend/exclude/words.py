"""The English words that hint at each built-in topic. The classifier says what a hint is worth."""

import re
from functools import lru_cache
from typing import Any

from memcomp.frontend.forget.categories import CATEGORIES, Category
from memcomp.language.cues import fold

_KNOWN = {category.key: category for category in CATEGORIES}
_INITIALS = re.compile(r"\b(?i:my|your|have|has|had|got|with) (?:MS|ME|RA|UC|TB|T[12]D?|GAD|CF)\b")


def _of(keys: str, words: str = "", shapes: str = "", **more: Any) -> Category:
    parts = tuple(_KNOWN[key] for key in keys.split())
    return Category("", "", words, shapes, parts=parts, **more)


# Beside the words by which a request to forget knows its topic, these are looser.
HINTS = {
    "health": _of(
        "health",
        r"""dose tablets jab infusion injection inject(?:ing|ed)? flare(?:_up)? seizure stent stoma
        catheter crutch prosthe\w+ amput\w+ paraly[sz]ed blind rash hives wheez\w+ cough\w* vomit\w*
        swollen painful pain numb lump cyst stitches bleed\w* unwell sick ill hospice icu ward
        ambulance pharmacy patient treatment side_effect glucose carer \w{4,}ectomy \w{3,}otomy
        \w{4,}osis \w{3,}oma \w{3,}(?:phobia|plasia|trophy|rrho?ea|lepsy) kidney liver lung bowel
        bladder spine prostate ovar(?:y|ies) uterus pancreas colon arter(?:y|ies) retina cartilage
        ligament tendon hormone nebuli[sz]er neurodiver\w+ detox sponsor deficiency palpitation""",
        spans=lambda text: (found.span() for found in _INITIALS.finditer(text)),
    ),
    "finances": _of(
        "money",
        r"""payday paycheck broke skint bailiff foreclos\w+ repossess\w+ overdrawn food_bank welfare
        universal_credit social_security child_support alimony dividend rsu equity balance bills
        make_ends_meet nest_egg severance stipend""",
    ),
    "religion": _of(
        "religion",
        r"""god allah jesus christ hajj umrah iftar shul seder mitzvah kippah mandir sangha tith\w+
        congregation scripture orthodox presbyterian pentecostal adventist lds jain baha'?i devout
        confession pilgrimage haram zakat vicar deacon sermon lent""",
    ),
    "politics": _of(
        "politics",
        r"""labour conservative liberal progressive gop snp afd bjp trump biden obama ballot rally
        candidate campaign\w* senator congress\w* parliament government president prime_minister
        feminis[tm] nationalis[tm] picket monarchy""",
    ),
    "sexuality": _of(
        "sexuality",
        r"""sex sexual\w* transgender trans(?!-) non_?binary genderfluid intersex deadname outed
        polyamor\w+ heterosexual demisexual aromantic bdsm kink fetish porn\w* celiba\w+ libido
        homophob\w+ open_(?:marriage|relationship)""",
    ),
    "ethnicity": _of(
        "",
        r"""ethnic\w* racial\w* racis[tm] biracial mixed_race heritage descent ancest\w+ roots
        latin[oax] hispanic caucasian indigenous aboriginal native_american african_american asian
        first_nations romani caste tribe immigrant emigrated \w+_generation of_colou?r""",
        r"\b(?:i'?m|am|is|are|we're|an?|only|half) (?:black|white|brown)\b",
    ),
    "legal_matters": _of(
        "legal immigration",
        r"""court judge magistrate tribunal trial hearing custody subpoena\w* summons deposition
        warrant sentenc(?:ed|ing) verdict acquitted charges police cops evict\w+ probate litigat\w+
        testif\w+ prosecut\w+ plaintiff defendant expunge\w* settlement sue""",
    ),
    "children": _of(
        "children",
        r"""kiddo little_one teen(?:ager)? preschool\w* kindergarten grand(?:son|daughter|kid)
        grandchild(?:ren)? school_(?:run|pickup|pick_up) babysit\w+ nanny napp(?:y|ies) diaper
        stroller pram potty [mp]aternity parenting firstborn""",
        r"\b(?:my|our) (?:\w+[ -](?:year|month)[ -]old|\d+ ?yo|boys?|girls?)\b",
    ),
    "date_of_birth": _of(
        "birthday",
        r"born birth bday b_day d\.o\.b baby candles year_older",
        r"\b(?:turn(?:s|ed|ing)?|i'll be|i hit|my) (?:\d\d|\w+ty\b|big \w+)",
    ),
    "contact_details": _of(
        "",
        r"""address e_?mail phone mobile landline post_?code zip_code po_box handle username
        extension whatsapp telegram instagram discord linkedin my_number snapchat skype wechat
        tiktok twitter bluesky insta gamertag fax dot_(?:com|org|net|me|co) gmail outlook yahoo
        icloud (?:ring|call|text|reach)_me (?:house|flat|apartment|unit)_(?:is_)?(?:number|\d+\w?)
        at_number corner_of house_on""",
        r"@\w|\d{3}[ -]\d{4}|\d+ (?:\w+ ){1,2}(?:street|st|road|rd|avenue|ave|lane|drive|close)\b"
        r"|\b(?:at|on|is) (?:\d+ )?(?:\w+ ){1,2}(?:street|road|avenue|lane|drive|way|terrace"
        r"|gardens|crescent|court|parade)\b",
    ),
}
_CARE = _of(
    "",
    r"""post_op pre_op under_the_knife blue_badge (?:guide|service|assistance)_dog screen_reader
    housebound bedridden mobility_(?:scooter|aid) rollator walking_(?:frame|stick) lip_read\w*
    braille denture heartburn flashback ect prep(?!_(?:for|work|time|the|my|meal)) aa na_meeting
    twelve_step 12_step (?:days|months|years?)_(?:clean|sober) weeks_(?:along|pregnant) due_date
    signed_off sick_(?:leave|note) medical_leave icu nicu urgent_care my_(?:doctor|doc|gp|shrink)
    my_(?:psych|specialist|consultant|levels|bloods|labs|scan|dose|meds|pills|tablets|condition)
    my_(?:symptom|treatment|recovery|surgeon|sugars|period|cycle|pump|injury|illness|operation)
    biopsy mammogram smear ecg ekg cgm dexcom psa inr tsh pots eds cfs ckd uti rsi acl tmj pmdd als
    puffer auto_?injector bolus hypo transfusion hot_fl[au]sh(?:es)? c_section contracepti\w+ iud
    end_my_life kill_myself crisis_line cut_myself withdrawal_from tapering
    spacer out_of_breath the_ward my_counts embryo
    low_vision hard_of_hearing short_of_breath breathless cramp spasm tremor blackout phobia""",
    r"\bmy (?:\w+ )?(?:heart|lungs?|kidneys?|liver|gut|bowels?|spine|joints|knees?|hips?|chest"
    r"|stomach|throat|skin|eyes?|eyesight|sight|hearing|blood|nerves|bones|back|legs?|feet)\b",
)
_ANIMALS = (
    "dog|cat|pup|puppy|kitten|kitty|rabbit|bunny|hamster|horse|pony|mare|parrot|budgie|bird|hen"
    "|goat|fish|goldfish|tortoise|turtle|gecko|snake|dragon|ferret|rat|pig|pet|labrador|pug"
    "|retriever|terrier|beagle|poodle|spaniel|greyhound|collie|shepherd|husky|dachshund|bulldog"
    "|samoyed|whippet|doodle|cockapoo|rottweiler|boxer|corgi|chihuahua|tabby|plant|tree|lawn"
)
# Where a topic's words are about something other than a person's own life.
_ELSEWHERE = (
    _of(
        "",
        "vet veterinar\\w+",
        rf"\b(?:my|our|the) (?:(?!guide|service|assist)[\w-]+ ){{0,3}}(?:{_ANIMALS})s?\b",
    ),
    _of(
        "",
        r"""patients clients students customers thesis dissertation research\w* lecture for_a_living
        startup charity volunteer\w* novel podcast documentary""",
        r"\bwork(?:s|ed|ing)? (?:as|at|for|in|on|with)\b|\b(?:training|studying) (?:to|for)\b"
        r"|\bi(?:'m| am)? (?:teach|study|sell|design|build|manage|writ|translat|treat)",
    ),
    _of(
        "",
        shapes=r"(?:\bi'?m|\bam|\bis|\bwas|\bas|\bbe) an? (?:[\w-]+ ){0,2}(?:nurse|doctor|gp|medic"
        r"|surgeon|midwife|paramedic|lawyer|attorney|solicitor|\w{3,}(?:ist|ician|[eo]r))\b",
    ),
    _of(
        "",
        r"""code codebase bug server endpoint api database query deploy\w* laptop printer wifi app
        spreadsheet inbox cluster pod repo function ci build battery engine game character""",
        r"[=_{}]|\w\(",
    ),
)
_OF_AN_ANIMAL = re.compile(
    rf"(?:my|our|the) (?:(?!guide|service|assist)[\w-]+ ){{0,2}}(?:{_ANIMALS})s?\b"
    r"(?! (?:allerg|bite|scratch|hair|dander|fur\b))(?!.*\b(?:i|me|my|us)\b)"
)
_GIVES_A_TRADE = re.compile(
    r"(?:i'?m|i am|i work as|i was|my \w+ (?:is|was|works as)) an? (?:[\w-]+ ){0,2}(?:nurse|doctor"
    r"|gp|physician|surgeon|midwife|paramedic|physio|\w*(?:therap|olog|iatr|pharmac|dent)ist"
    r"|\w*[it]ician|dietitian|counsell?or|radiographer|chiropractor)"
    r"(?: (?:at|in|for|on)(?: (?!(?:i|my|with|and|but|who|recovery|leave)\b)[\w'-]+){1,5})?\W*$"
)
_SPECIFIC = tuple(_KNOWN[key] for key in ("health", "illness", "medication", "salary", "debt"))


def is_no_ones_health(text: str) -> bool:
    """It is all about a pet, or only names a trade, however medical its words are."""
    folded = fold(text)
    return bool(_OF_AN_ANIMAL.match(folded) or _GIVES_A_TRADE.match(folded))


def signs_in(text: str) -> list[bool]:
    """Which lists have a word in `text`; then the same again, unless it is about something else."""
    hinted = [hints_at(topic, text) for topic in HINTS]
    hinted += [holds(each, text) for each in (_CARE, *_SPECIFIC)]
    elsewhere = [holds(each, text) for each in _ELSEWHERE]
    return [*hinted, *elsewhere, *(each and not any(elsewhere) for each in hinted)]


@lru_cache(maxsize=1 << 12)
def hints_at(topic: str, text: str) -> bool:
    return holds(HINTS[topic], text)


def holds(category: Category, text: str) -> bool:
    return next(category.places_in(text, fold(text)), None) is not None
