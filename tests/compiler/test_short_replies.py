"""Short replies say what they said, about whom they said it. Turns are parted by " | "."""

import pytest

from memcomp import MemoryCompiler
from tests.dialogues import assistant, user


def memory_of(chat, budget=400):
    messages = []
    for turn in chat.split(" | "):
        name, _, text = turn.partition(": ")
        if name == "A":
            messages.append(assistant(text))
        else:
            messages.append(user(text, name=name) if text else user(turn))
    return MemoryCompiler(budget).compress(messages).text


def notes_of(speaker, chat):
    lines = (line.strip().partition(": ") for line in memory_of(chat).splitlines())
    return "; ".join(notes for name, _, notes in lines if name == speaker)


@pytest.mark.parametrize(
    ("question", "reply", "notes"),
    [
        ("You're not pregnant, are you?", "Actually, I am.", "is pregnant"),
        ("You aren't on blood thinners, right?", "I am, actually.", "is on blood thinners"),
        ("You don't smoke, do you?", "No.", "doesn't smoke"),
        ("You have insurance, don't you?", "Yes.", "has insurance"),
        ("Do you smoke?", "I don't.", "doesn't smoke"),
        ("Do you have any allergies?", "None.", "doesn't have any allergies"),
        ("Do you have any allergies?", "No. Actually yes, latex.", "has allergies: latex"),
        ("What medication do you take?", "Lisinopril.", "takes Lisinopril (medication)"),
        ("How many kids do you have?", "None.", "has no kids"),
        ("Are you still taking Zoloft?", "Not anymore.", "isn't taking Zoloft anymore"),
        ("Do you need parking? I can reserve a spot.", "Yes please.", "needs parking"),
        ("Are you diabetic? I can suggest desserts.", "I am.", "is diabetic"),
    ],
)
def test_a_plain_answer_becomes_a_statement(question, reply, notes):
    assert notes_of("User", f"A: {question} | {reply}") == notes


@pytest.mark.parametrize(
    ("question", "reply", "notes"),
    [
        ("Do you smoke?", "I used to.", "smoke? used to"),
        ("Do you smoke?", "Yes. Well, I used to.", "smoke? used to"),
        ("Do you smoke?", "I did.", "smoke? I did"),
        ("Do you smoke?", "Yeah right.", "smoke? yeah right"),
        ("Do you smoke?", "No, not since 2019.", "smoke? no, not since 2019"),
        ("You don't smoke, do you?", "Yeah.", "you don't smoke? yeah"),
        ("You have no allergies, right?", "No.", "no allergies? no"),
        ("Do you have asthma?", "My son does.", "asthma? son does"),
        ("Are you pregnant?", "I might be.", "pregnant? I might be"),
        ("Are you pregnant?", "No, I don't think so.", "pregnant? no, I don't think so"),
        ("Are you pregnant?", "Yes, I'm due in May.", "pregnant? yes, is due in May"),
        ("Are you allergic to nuts?", "No, shellfish.", "allergic to nuts? no, shellfish"),
        ("Any allergies?", "Nuts, I get hives.", "any allergies? nuts, gets hives"),
        ("Would you relocate?", "Not until June.", "relocate? not until June"),
        ("Are you going to Oslo?", "No, I can't afford it.", "going to Oslo? no, can't afford it"),
        ("How much time do you have?", "30 minutes.", "how much time do you have? 30 minutes"),
        ("Do you have any kids?", "Just a dog.", "any kids? dog"),
        ("When did you quit smoking?", "I didn't.", "when did you quit smoking? I didn't"),
    ],
)
def test_any_other_answer_keeps_its_question(question, reply, notes):
    assert notes_of("User", f"A: {question} | {reply}") == notes


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("Are you allergic to nuts? I can leave them out.", "No thanks."),
        ("Are you diabetic? I can suggest desserts.", "Yes please, for my dad."),
        ("Are you a member? I can sign you up.", "Yes, that would be great."),
        ("Do you drive? I can look up trains.", "Yes please."),
        ("Are you vegan? I can suggest recipes.", "No thanks."),
    ],
)
def test_an_answer_to_an_offer_is_none_to_the_question(question, reply):
    assert notes_of("User", f"A: {question} | {reply}") == ""


@pytest.mark.parametrize(
    ("said", "reply", "notes"),
    [
        ("I have a dog.", "Me too.", "has dog"),
        ("I can't swim.", "Neither do I.", "can't swim"),
        ("I have a son.", "So do I.", "has son"),
        ("I love my husband Carl.", "Same here.", ""),
        ("I'm proud of my son.", "So am I.", ""),
    ],
)
def test_a_reaction_takes_only_the_words_that_hold_for_its_speaker(said, reply, notes):
    assert notes_of("Ben", f"Ana: {said} | Ben: {reply}") == notes


@pytest.mark.parametrize(
    ("question", "reply", "notes"),
    [
        ("How's your brother?", "Great! Just moved to Paris.", "about brother: moved to Paris"),
        ("How old is your son?", "Just turned 4.", "about son: turned 4"),
        ("How old is your car?", "Just turned 10.", "about car: turned 10"),
        (
            "Tell me about your dog.",
            "Just turned 3. Has fleas.",
            "about dog: turned 3; dog has fleas",
        ),
        ("How's Tom?", "good, works at Adidas now", "Tom works at Adidas now"),
        ("What does your wife do?", "Nurse.", "what does your wife do? Nurse"),
        ("Where does your sister live?", "Paris.", "where does your sister live? Paris"),
        (
            "How's your brother?",
            "Haven't talked in years.",
            "about brother: hasn't talked in years",
        ),
        ("How's your dog?", "Moved to a bigger flat.", "about dog: moved to bigger flat"),
        ("How's Paris?", "Started working at Dior.", "about Paris: started working at Dior"),
    ],
)
def test_a_reply_about_another_leaves_the_speakers_own_facts(question, reply, notes):
    chat = f"Ben: I'm 31. I live in Rome. | Ana: {question} | Ben: {reply}"
    assert notes_of("Ben", chat) == f"is 31; lives in Rome; {notes}"


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("How's your brother?", "Good. I moved to Paris."),
        ("How's life?", "Just moved to Paris."),
        ("Did you tell your sister?", "Just moved to Paris."),
    ],
)
def test_the_speakers_own_news_stays_theirs(question, reply):
    chat = f"Ben: I live in Rome. | Ana: {question} | Ben: {reply}"
    assert notes_of("Ben", chat) == "lived in Rome (outdated); moved to Paris"


@pytest.mark.parametrize("said", ["My dog is limping.", "I took my dog to the vet."])
def test_no_budget_gives_the_dogs_medication_to_its_owner(said):
    chat = f"{said} | A: Is he on any medication? | Yes, carprofen."
    texts = [text for budget in range(1, 40) if "carprofen" in (text := memory_of(chat, budget))]
    assert texts
    assert all("dog" in text for text in texts)


@pytest.mark.parametrize(
    ("reply", "notes"), [("Can we do 7?", ""), ("Is Ivo coming?", "let's meet at 6")]
)
def test_another_time_withdraws_the_proposed_one(reply, notes):
    assert notes_of("Ana", f"Ana: Let's meet at 6. | Ben: {reply} | Ana: Sure.") == notes


@pytest.mark.parametrize(
    ("offer", "reply", "note"),
    [
        ("I recommend the Hotel Artemide, at 180 euros.", "Book it.", "to book Hotel Artemide"),
        ("I recommend the Dell over the Asus.", "Perfect. I'll take it!", "will take Dell\n"),
        ("I recommend the Dell. Shall I order it?", "I won't take it.", "won't take Dell"),
        ("There's a loft on Park Row.", "Great, we'll take it.", "we'll take loft on Park Row"),
        ("I recommend the Dell.", "I just bought it.", "bought Dell"),
    ],
)
def test_a_decision_names_the_one_thing_on_offer(offer, reply, note):
    assert note in memory_of(f"I moved to Rome. | A: {offer} | {reply}")


@pytest.mark.parametrize(
    ("offer", "reply"),
    [
        ("I recommend the Dell or the Asus.", "I'll take it."),
        ("I recommend the Dell. The Asus is lighter.", "I'll take it."),
        ("I recommend against Advil.", "I'll take it."),
        ("I recommend checking Wirecutter.", "I'll take it."),
        ("I recommend Culturelle.", "I took it yesterday."),
        ("I recommend Culturelle.", "I'll return it."),
        ("I recommend Culturelle.", "I'll take it from here."),
    ],
)
def test_a_decision_on_an_offer_is_not_tied_to_ones_own_news(offer, reply):
    text = memory_of(f"I got amoxicillin. | A: {offer} | {reply}")
    assert text.splitlines()[0] == "User: got amoxicillin"


def test_a_decision_follows_ones_own_news_across_a_courtesy():
    text = memory_of("I got an offer from Stripe. | A: Congrats! | I turned it down.")
    assert text == "User: got offer from Stripe - turned it down"
