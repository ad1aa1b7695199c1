"""Health, and the parts of it that a request may name alone. The lists are model-written."""

import re
from collections.abc import Iterator

from memcomp.frontend.forget.categories.category import IS, Category
from memcomp.language.cues import Span
from memcomp.language.english import lexicon

_TAKEN = re.compile(
    r"(?:\b(?:tak(?:e|es|ing)|took|prescribed(?: me)?|injects?|(?:dose|mg|mcg) of|put me on)"
    r"|(?:^is|^was|\bI['’]?m|\bI am|\bbeen) (?:\w+ly |also |still |now )?on) (?:my )?"
    r"(?:[\d.]+ ?(?:mg|mcg) (?:of )?)?([A-Za-z]{5,})\b(?! (?:class|lesson|course|[A-Z]))"
    r"|\b([A-Za-z]{5,}) [\d.]+ ?(?:mg|mcg)\b",
    re.IGNORECASE,
)


def _unlisted_drugs(text: str) -> Iterator[Span]:
    """What is taken, and is too rare a word to be a train or a class."""
    for match in _TAKEN.finditer(text):
        group = 1 if match[1] else 2
        if lexicon.sense_of(match[group].lower()) == "unknown":
            yield match.span(group)


_PSYCHIATRIC_DRUGS = r"""anti_?depressant ssri snri sertraline zoloft \w+oxetine prozac
    \w*citalopram lexapro \w+faxine effexor bupropion wellbutrin mirtazapine trazodone \w+triptyline
    lamotrigine lithium(?!_?(?:ion|batter)) quetiapine seroquel olanzapine aripiprazole abilify
    risperidone \w+azepam \w+zolam xanax valium ativan buspirone adderall ritalin vyvanse elvanse
    concerta methylphenidate"""
MEDICATION = Category(
    "medication",
    r"""medication medicine meds pill tablet prescription drug dosage dose treatment
    (?:what|which)_(?:\w+_)?i(?:_take|'m_taking|_am_taking|'m_on) medicación medikamente? 药 薬""",
    rf"""{_PSYCHIATRIC_DRUGS} medication medicine(?!_ball) meds pill prescription prescribed? dosage
    inhaler epipen insulin antibiotic painkiller antihistamine steroid \w*statin beta_blocker
    blood_thinner anticoagulant warfarin aspirin ibuprofen paracetamol acetaminophen tylenol
    naproxen codeine tramadol morphine oxycodone methadone gabapentin pregabalin \w*thyroxine
    synthroid prednis\w+ ventolin \w+(?:terol|butamol) ozempic wegovy mounjaro humira methotrexate
    hrt birth_control viagra \w{{3,}}(?:pril|olol|sartan|dipine|azole|cillin|mycin|cycline|formin)
    \w{{3,}}(?:glutide|gliptin|triptan|umab|imab|tinib|[oai]vir|floxacin|thiazide|xaban|steride)
    medicamento pastilla tabletten medikament\w* 服用 吃药 服药 薬""",
    r"\d ?(?:mg|mcg)\b",
    spans=_unlisted_drugs,
)
MENTAL_HEALTH = Category(
    "mental health",
    """mental_(?:health|illness|state) psychiatric psychological therapy therapist counsell?ing
    (?:in|see_a|go_to|seeing_a)_(?:therapy|therapist|psychiatrist) salud_mental""",
    rf"""{_PSYCHIATRIC_DRUGS} mental_(?:health|illness) (?<!great\ )depression(?!-era) depressed
    depressive anxiety panic_(?:attack|disorder) bipolar manic schizo\w+ psychosis psychotic ptsd
    ocd adhd bpd autism autistic anorexi\w+ bulimi\w+ (?:eating|personality)_disorder self_harm\w*
    suicid\w+ (?<!physical\ )therapy (?<!physical\ )therapist psychiatri\w+ psychologist
    counsell?ing counsell?or cbt emdr burnout depresión ansiedad 抑郁 焦虑 うつ""",
)
CONDITIONS = (
    Category(
        "depression",
        "depression depressed depressive",
        r"""(?<!great\ )depression(?!-era) depressed depressive anti_?depressant ssri sertraline
    zoloft fluoxetine prozac \w*citalopram lexapro venlafaxine bupropion wellbutrin mirtazapine""",
    ),
    Category(
        "hiv",
        "hiv hiv_positive hiv\\+ aids",
        r"""hiv anti_?retroviral viral_load cd4 undetectable biktarvy truvada descovy dovato triumeq
        \w+gravir tenofovir""",
    ),
    Category(
        "diabetes",
        r"(?:type_\w+_)?diabet(?:es|ic)",
        r"(?:pre)?diabet\w+ insulin metformin (?:hb)?a1c blood_(?:sugar|glucose) glucose_monitor",
    ),
    Category(
        "cancer",
        r"(?:\w+_)?cancer tumou?r leuka?emia lymphoma",
        r"""cancer tumou?r leuka?emia lymphoma melanoma \w*carcinoma chemo chemotherapy oncolog\w+
        radiotherapy mastectomy lumpectomy remission metasta\w+ tamoxifen biopsy""",
    ),
    Category(
        "asthma", "asthma asthmatic", "asthma asthmatic inhaler ventolin salbutamol albuterol"
    ),
    Category("epilepsy", "epilepsy epileptic seizure", r"epilep\w+ seizure keppra levetiracetam"),
    Category("adhd", "adhd", "adhd adderall ritalin vyvanse elvanse concerta methylphenidate"),
    Category(
        "allergy",
        "allergy allergies intolerance",
        r"allerg\w+ anaphyla\w+ epipen intoleran\w+ hay_?fever alérgic\w+ alergia 过敏 アレルギー",
    ),
    Category(
        "pregnancy",
        "pregnancy pregnant expecting embarazo schwangerschaft 怀孕 妊娠",
        r"""pregnan\w+ trimester midwife (?:pre|ante)natal obstetric\w+ morning_sickness miscarr\w+
        baby_is_due expecting_(?:a_baby|twins|(?:(?:our|my)_)?\w+_(?:child|baby)) maternity_leave
        \d+_week_(?:scan|ultrasound) embaraz\w+ schwanger\w* 怀孕 妊娠""",
    ),
    Category(
        "addiction",
        r"""addiction addict alcoholism (?:recovering_)?alcoholic sobriety drinking rehab recovery
        (?:drug|substance|alcohol)_(?:use|abuse)""",
        r"""addiction addict alcoholism an_alcoholic recovering_alcoholic sober sobriety rehab
        relapsed? aa_(?:meeting|sponsor) alcoholics_anonymous methadone overdosed?
        (?:quit|stopped)_drinking""",
    ),
)
ILLNESS = Category(
    "illness",
    """diagnosis diagnoses condition illness disease disorder sickness krankheit enfermedad
    病気 病情""",
    r"""diagnos(?:ed|is|es|ticad\w+|tiziert) disease disorder syndrome illness infection symptom
    chronic \w{3,}itis \w{3,}(?:a?emia|a?emic|pathy(?<![me]pathy)|plegi[ac]) \w{3,}(?<!nost)algia
    (?:scler|fibr|cirrh|thromb|sten|scoli|endometri|osteopor|tubercul)osis \w*thyroid\w*
    hypertension (?:high|low)_blood_pressure cholesterol migraine lupus crohn'?s ibs ibd copd pcos
    co?eliac eczema psoriasis acne rosacea herpes hpv chlamydia std sti covid pneumonia flu gout
    dementia alzheimer'?s parkinson'?s arrhythmia afib heart_(?:attack|condition|failure|murmur)
    (?:had|suffered)_a_stroke kidney_(?:stone|failure) gallstone ulcer hernia\w* reflux gerd apno?ea
    insomnia tinnitus vertigo sciatica glaucoma cataract dyslexi\w+ infertil\w+ menopaus\w+ obes\w+
    concussion fever enfermedad krank\w* 确诊 诊断 診断 糖尿病 癌 高血压 病気""",
    r"\bsuffer(?:s|ing|ed)? from\b|(?:\bi have|^has) ms\b",
    parts=(*CONDITIONS, MENTAL_HEALTH),
)
WEIGHT = Category(
    "weight",
    "weight bmi (?:how_much|what)_i_weigh weight_loss peso gewicht 体重",
    "bmi overweight underweight obes(?:e|ity) my_weight (?:lose|losing)_weight weight_loss 体重",
    r"\bweigh(?:s|ed)? (?:\w+ )?\d|^weight\b|\bich wiege\b|\bpeso \d"
    r"|\b(?:lost|gained|lose|down to) (?:\w+ )?\d+ ?(?:kg|kilos?|lbs?|pounds|stone)\b",
)
_BODY = "back|knee|hip|shoulder|neck|ankle|wrist|arm|leg|foot|chest|stomach|joint|rib|tooth|elbow"
HEALTH = Category(
    "health",
    "health healthcare medical medically_related physical_health salud gesundheit 健康",
    r"""health(?!_(?:food|bar|point|potion|check\ endpoint)) medical surgery surgeries operation_on
    \w+(?:ectomy|oscopy|plasty) transplant dialysis pacemaker wheelchair hearing_aid disabilit\w+
    (?:cardi|neur|dermat|endocrin|rheumat|gastroenter|gyna?ec|ur|pulmon|ha?emat|ophthalm)ologist
    physio physiotherap\w+ physical_therap\w+ chiropract\w+ root_canal mri x_ray ct_scan ultrasound
    blood_(?:test|pressure|type|work) bloodwork check_?up vaccin\w+ ivf abortion injur\w+ sprain\w*
    fractured? \w+aches? nause\w+ dizzy dizziness fainted hospitali[sz]ed emergency_room a&e cpap
    (?:hip|knee)_replacement torn_\w+ deaf colou?r_?blind immunocompromised salud médico arzt 医院
    医生 手术 病院 手術""",
    r"(?<!\ba )(?<!\ban )\b(?:doctor(?! who)|gp(?!s)|dentist|surgeon)s?\b"
    r"|\b(?:see|sees|saw|seeing|visit\w*) an? (?:doctor|gp|dentist|surgeon|specialist)"
    r"|(?<!work )(?<!works )(?<!nurse )\b(?:in|to|from) (?:the )?(?:hospital|clinic)\b"
    rf"|\b(?:{_BODY}) (?:pain|hurts|problem|trouble)|\bpain in\b|{IS} (?:ill|sick(?! of)"
    rf"|disabled)\b|\b(?:broke|broken|tore|hurt|twisted|bad|sore) (?:my |an? )?(?:left |right )?"
    rf"(?:{_BODY})\b",
    parts=(ILLNESS, MEDICATION, WEIGHT),
)

CATEGORIES = (HEALTH, ILLNESS, MEDICATION, MENTAL_HEALTH, WEIGHT, *CONDITIONS)
