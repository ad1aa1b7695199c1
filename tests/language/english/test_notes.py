import pytest
import wordfreq

from memcomp.ir.tags import NOISE
from memcomp.language.english.claims import read_claim
from memcomp.language.english.lexicon import frequencies, sense_of
from memcomp.language.english.messages import analyse
from memcomp.language.english.notes import Audience
from memcomp.language.english.revisions import in_the_past

TO_BO = Audience(frozenset({"bo", "mel"}), "Bo")
TO_ASSISTANT = Audience(is_assistant=True)


def notes(text, audience=TO_BO):
    return [clause for clause in analyse(text, audience) if NOISE.isdisjoint(clause.tags)]


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Hey Mel! Oh, by the way, I've just moved to Lisbon, you know.", ["moved to Lisbon"]),
        ("I live in Rome and work at Acme.", ["lives in Rome", "works at Acme"]),
        ("I keep bees and sell the honey.", ["keeps bees and sells honey"]),
        ("I like to read and write in the garden.", ["likes to read and write in garden"]),
        ("Last week I adopted a really cute puppy!", ["adopted puppy last week"]),
        ("I'm a nurse, and my wife teaches piano.", ["is a nurse", "wife teaches piano"]),
        ("Been learning Welsh for a year.", ["learning Welsh for a year"]),
        ("Anthony and I went to Oslo.", ["Anthony and I went to Oslo"]),
        ("omg im gonna buy a kayak lol i sold my bike", ["going to buy kayak", "sold bike"]),
        ("i think ill visit oslo", ["will probably visit oslo"]),
        ("I found your scarf.", ["found Bo's scarf"]),
        ("Here's my new kitchen.", ["showed new kitchen"]),
        ("Thanks for the tip, my son and I are kayaking.", ["son and I are kayaking"]),
        ("Take your bike to Ivo's garage.", ["told Bo: take your bike to Ivo's garage"]),
        ("Oh great, my flight got cancelled. I just love waiting.", ["flight got cancelled"]),
        ("I just love baking.", ["loves baking"]),
        ("Just the Earthsea series.", ["Just Earthsea series"]),
        ("I'm now a lab technician.", ["is now a lab technician"]),
        ("That's my kayak.", ["that's my kayak"]),
        ("The more I swim, the better I sleep.", ["more I swim, better I sleep"]),
        ("Dr. Okafor checked my knee.", ["Dr. Okafor checked my knee"]),
        ("I sold the kayak, which I bought in Oslo.", ["sold kayak, which I bought in Oslo"]),
        ("I bought skis, which were $90.", ["bought skis, which were $90"]),
        ("I sold the piano I got for my birthday.", ["sold piano I got for birthday"]),
        ("I own a kayak but, I hate rivers.", ["owns kayak", "hates rivers"]),
        ("I take vitamin D. I was on sertraline.", ["takes vitamin D", "was on sertraline"]),
        ("I don't surf but bought a cool kayak.", ["doesn't surf but bought cool kayak"]),
        ("I retook the violin exam.", ["retook violin exam"]),
        ("I bent the kayak paddle.", ["bent kayak paddle"]),
        ("I pretty much live on rice.", ["pretty much lives on rice"]),
        ("I mean, I almost forgot, I`ve sold the kayak.", ["has sold kayak"]),
        ("We spent the night in the ER.", ["we spent the night in ER"]),
        ("I grill fish, as you know.", ["grills fish"]),
        ("LED lamps for the greenhouse.", ["LED lamps for greenhouse"]),
        (
            "I sold the kayak, but when my knee healed, I bought skis.",
            ["sold kayak", "when knee healed, bought skis"],
        ),
        (
            "I sold the kayak, Samantha and I have bought a yacht.",
            ["sold kayak", "Samantha and I have bought yacht"],
        ),
    ],
)
def test_clauses_become_notes(said, expected):
    assert [clause.text for clause in notes(said)] == expected


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("I don't really drink coffee.", "doesn't really drink coffee"),
        ("I don't drink coffee a lot.", "doesn't drink coffee a lot"),
        ("I've never been to Japan.", "has never been to Japan"),
        ("I'd never seen snow.", "had never seen snow"),
        ("I'd never sell my boat.", "would never sell boat"),
        ("I no longer eat meat.", "no longer eats meat"),
        ("I might move to Berlin.", "might move to Berlin"),
        ("Maybe I'll sell the piano.", "maybe will sell piano"),
        ("I almost bought a boat.", "almost bought boat"),
        ("I used to play the cello.", "used to play cello"),
        ("I have a few friends in Oslo.", "has a few friends in Oslo"),
        ("I've lived in Oslo for six years.", "has lived in Oslo for six years"),
        ("Tom said I lied and I stole the bike.", "Tom said I lied and I stole bike"),
        ("I'll move and I'll buy a house if I win.", "will move and I'll buy house if I win"),
        ("I didn't quit because I hated Acme.", "didn't quit because I hated Acme"),
        ("Tom visited my sister.", "Tom visited my sister"),
        ("I take just 2.5 mg twice a day.", "takes just 2.5 mg twice a day"),
        ("I paid $1,250.50 for order #A-77/b.", "paid $1,250.50 for order #A-77/b"),
        ("I edited src/app_v2/main.py.", "edited src/app_v2/main.py"),
        ('I read "The Name of the Rose".', 'read "The Name of the Rose"'),
        ("I take vitamin A daily.", "takes vitamin A daily"),
        ("I eat no meat, just fish.", "eats no meat, just fish"),
        ("I think some dogs are dangerous.", "thinks some dogs are dangerous"),
        ("I love Oslo for its beautiful fjord.", "loves Oslo for its beautiful fjord"),
        ("Thanks for the map, my mate and I are kayaking.", "mate and I are kayaking"),
        ("Thank you, maybe I will buy a kayak.", "maybe will buy kayak"),
        ("My dad is a great teacher.", "dad is a great teacher"),
        ("I love fruit, especially mangoes.", "loves fruit, especially mangoes"),
        ("I'd like to sell the flat and buy a boat.", "wants to sell flat and buy boat"),
        ("I don't smoke and drive a van.", "doesn't smoke and drive van"),
        ("I work 8 am - 4 pm at the bakery.", "works 8 am - 4 pm at bakery"),
        ("I am allergic to sweet potatoes.", "is allergic to sweet potatoes"),
        ("I keep my insulin in a cool bag.", "keeps insulin in cool bag"),
        ("My great aunt left me a piano.", "great aunt left me piano"),
        ("I prefer nice hotels.", "prefers nice hotels"),
        ("I can't afford nice furniture.", "can't afford nice furniture"),
        ("I was seriously injured in Oslo.", "was seriously injured in Oslo"),
        ("I'm extremely allergic to wasps.", "is extremely allergic to wasps"),
        ("I swim on even days.", "swims on even days"),
        ("I can eat some nuts.", "can eat some nuts"),
        ("I speak Spanish a bit.", "speaks Spanish a bit"),
        ("I'm basically vegan.", "is basically vegan"),
        ("My dad is so deaf that I shout.", "dad is so deaf that I shout"),
        ("Ops won't let us add an index.", "Ops won't let us add index"),
        ("Hi Mr. Diaz, I'm Owen's mom.", "is Owen's mom"),
        ("My bro isn't coming.", "brother isn't coming"),
        ("There's a charge I don't recognise.", "there's charge I don't recognise"),
        ("I don't teach Latin, but my wife does.", "doesn't teach Latin but wife does"),
        ("My puppy sleeps next to me.", "puppy sleeps next to me"),
        ("My puppy is thriving - learning tricks.", "puppy is thriving: learning tricks"),
        ("When I was six, my aunt and I flew to Peru.", "when I was six, aunt and I flew to Peru"),
    ],
)
def test_meaning_is_kept(said, expected):
    assert [clause.text for clause in notes(said)] == [expected]


@pytest.mark.parametrize(
    ("said", "negated", "modality", "is_event"),
    [
        ("I sold my boat.", False, "actual", True),
        ("I meant 9 June.", False, "actual", False),
        ("I can't swim.", True, "actual", False),
        ("I can't wait to see Oslo.", False, "planned", False),
        ("I'm thinking of buying a boat.", False, "possible", False),
        ("I plan to learn German.", False, "planned", False),
    ],
)
def test_polarity_modality_and_kind(said, negated, modality, is_event):
    [note] = notes(said)
    assert (note.negated, note.modality, note.is_event) == (negated, modality, is_event)


@pytest.mark.parametrize(
    "said",
    [
        "Hi Mel, good to see you!",
        "Wow, that's so awesome!",
        "Thanks for the lovely postcard!",
        "Have a safe flight.",
        "What do you feed your parrot?",
        "do u like sushi",
        "did ur soup survive",
        "hahaha lol ok",
        "Sounds amazing, Ev!",
        "Thanks, Mell!",
    ],
)
def test_talk_gives_no_note(said):
    assert notes(said) == []


@pytest.mark.parametrize(
    ("said", "text", "tag"),
    [
        ("Can you recommend sandals for Rome?", "asked for sandals for Rome", "request"),
        ("Write a poem about otters.", "asked to write poem about otters", "request"),
        ("Never been to Rome.", "never been to Rome", None),
        ("Please remember that my locker is 42B.", "locker is 42B", "pinned"),
        ("My son has asthma.", "son has asthma", "health"),
    ],
)
def test_speaking_to_an_assistant(said, text, tag):
    [note] = notes(said, TO_ASSISTANT)
    assert note.text == text
    assert note.tags & {"request", "instruction", "pinned", "health"} == ({tag} - {None})


@pytest.mark.parametrize(
    ("note", "claim"),
    [
        ("moved from Boston to New York", ("lives_in", "New York")),
        ("moved to berlin", ("lives_in", "berlin")),
        ("quit Acme and joined Globex as analyst", ("works_at", "Globex")),
        ("is a nurse at Mercy", ("works_at", "Mercy")),
        ("is a software engineer", ("job", "software engineer")),
        ("turned 40", ("age", "40")),
        ("has three cats now", ("count:cat", "three")),
        ("budget is $500", ("attribute:budget", "$500")),
        ("moved to kitchen", ("", "")),
        ("works at night", ("", "")),
        ("is vegetarian", ("", "")),
        ("has two weeks", ("", "")),
    ],
)
def test_single_valued_claims(note, claim):
    assert read_claim(note) == claim


def test_the_lexicon_knows_inflected_and_compound_words():
    words = ("kettles", "adopted", "thrilled", "rye-bread", "zxqvb")
    assert [sense_of(each) for each in words] == ["thing", "fact", "talk", "thing", "unknown"]


def test_a_closed_note_is_no_longer_now():
    assert in_the_past("is now a lab technician") == "was a lab technician"


def test_the_frequencies_are_those_that_wordfreq_gives():
    assert frequencies().keys() == wordfreq.get_frequency_dict("en", "small").keys()
    assert frequencies()["kettle"] == pytest.approx(wordfreq.zipf_frequency("kettle", "en"))
