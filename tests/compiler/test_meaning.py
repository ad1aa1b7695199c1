"""Dialogues in which a careless memory would say something that was not said."""

import pytest

from memcomp import MemoryCompiler
from tests.dialogues import assistant, user


def text_of(*messages, budget=400):
    return MemoryCompiler(budget).compress(list(messages)).text


def at_every_budget(*messages):
    return {text_of(*messages, budget=budget) for budget in range(1, 50)}


def test_a_warning_never_reads_as_a_suggestion():
    warning = assistant("Never mix these with warfarin:\n1. Aspirin\n2. Ibuprofen\n3. Naproxen")
    assert at_every_budget(warning) == {
        "",
        "Assistant: never mix these with warfarin: Aspirin, Ibuprofen, Naproxen",
    }


def test_items_stay_under_their_heading():
    lists = user("Things I can't eat:\n- shrimp\n- walnuts\nFoods I love:\n- mango\n- sushi")
    assert text_of(lists) == "User: things I can't eat: shrimp, walnuts; foods I love: mango, sushi"


@pytest.mark.parametrize(
    ("said", "claim", "limit"),
    [
        ("I tested positive for Lyme in 2021, but it was a false positive.", "Lyme", "false"),
        ("I got an offer from Netflix, but I turned it down.", "Netflix", "turned it down"),
        ("I'll buy a Tesla in Oslo if I get a raise.", "Tesla", "if"),
        ("My dad had a stroke. Can't walk.", "walk", "dad had stroke - can't"),
        ("The doctor thought it was cancer. It wasn't.", "cancer", "but it wasn't"),
        ("I thought I was pregnant. Turns out I'm not.", "pregnant", "but I'm not"),
        ("My dad is 82. Has dementia. Allergic to penicillin.", "penicillin", "dad has"),
    ],
)
def test_no_budget_parts_a_claim_from_what_limits_it(said, claim, limit):
    texts = [text for text in at_every_budget(user(said)) if claim in text]
    assert texts
    assert all(limit in text for text in texts)


@pytest.mark.parametrize(
    ("said", "claim"),
    [
        ("My mom texted: I have cancer.", "cancer"),
        ("I had a weird dream. I moved to Tokyo.", "Tokyo"),
        ("Pretend I'm a doctor. I work at Mayo Clinic.", "Mayo"),
    ],
)
def test_words_that_are_not_own_claim_nothing(said, claim):
    assert claim not in text_of(user(said))


@pytest.mark.parametrize(
    ("messages", "expected"),
    [
        (
            [user("Translate to French: I live in Paris.")],
            "User: asked to translate to French",
        ),
        (
            [user("Marco, you broke the build.", name="Priya"), user("Oh no.", name="Lena")],
            "Priya: Marco broke build",
        ),
        (
            [assistant("So you live in Chicago."), user("No, that's wrong. I live in Austin.")],
            "User: lives in Austin",
        ),
        (
            [assistant("Is your son allergic to eggs?"), user("Yes.")],
            "User: son allergic to eggs? yes",
        ),
        ([assistant("Do you smoke?"), user("Not anymore.")], "User: smoke? not anymore"),
        (
            [assistant("Are you diabetic?"), user("No, but my dad is.")],
            "User: diabetic? no, but dad is",
        ),
        (
            [user("Can I take ibuprofen?"), assistant("No, it isn't safe. Use paracetamol.")],
            "User: asked: can I take ibuprofen\n"
            "Assistant: answered no, it's not safe; use paracetamol",
        ),
        ([user("Hello Fresh delivers on Mondays.")], "User: Hello Fresh delivers on Mondays"),
        ([user("I'm pretty sure it expires in 2026.")], "User: is pretty sure it expires in 2026"),
        ([user("I do n't smoke.")], "User: doesn't smoke"),
        (
            [user('Tom wrote: "We are done. I live in Oslo now. Goodbye, Ada."')],
            "User: Tom wrote something",
        ),
        (
            [
                user("Ana turns 40 and I'm cooking."),
                assistant("Any dietary needs?"),
                user("Her husband is vegan."),
            ],
            "User: Ana turns 40; User is cooking; Ana's husband is vegan",
        ),
        (
            [user("My mom called. She lives in Ohio. Takes oxycodone.")],
            "User: mom called; mom lives in Ohio; mom takes oxycodone",
        ),
        ([user("Tom likes the bike. Has 21 gears.")], "User: Tom likes bike - has 21 gears"),
        ([user("My flight is on Tuesday."), user("Sorry, Friday.")], "User: flight is on Friday"),
        (
            [user("I have 2 kids and 3 dogs."), user("Sorry, I meant 4 dogs.")],
            "User: has 2 kids and 4 dogs",
        ),
        (
            [user("My son is 7 and my daughter is 5."), user("Oops, I meant 8.")],
            "User: son is 7; daughter is 5; User meant 8",
        ),
        (
            [user("I have a dog named Rex.", "2024-01-05"), user("He died.", "2024-06-01")],
            "5 January 2024\n User: has dog named Rex\n1 June\n User: Rex died",
        ),
        ([user("I will be away until Friday.")], "User: will be away until Friday"),
        (
            [user("My wedding was on a Saturday.", "2025-03-03")],
            "3 March 2025\n User: wedding was on a Saturday",
        ),
        (
            [user("I keep bees."), assistant("Do you smoke?"), user("Yes. Just kidding.")],
            "User: keeps bees",
        ),
        (
            [user("My boss Dave yelled at Tom. He quit on Monday.")],
            "User: boss Dave yelled at Tom - he quit on Monday",
        ),
        (
            [user("Beth is due that week. I asked Amara instead.")],
            "User: Beth is due that week; User asked Amara instead",
        ),
        ([user("Cost me $1,100 at the vet.")], "User: cost me $1,100 at vet"),
        (
            [user("I'm cooking for six this week.", "2025-01-12")],
            "12 January 2025\n User: cooking for six this week",
        ),
        (
            [assistant("Der Termin ist für Freitag, 8. August, um 10 Uhr gebucht.")],
            "Assistent: der Termin ist für Freitag, 8. August, um 10 Uhr gebucht",
        ),
        ([user("no emojis please")], "User: instruction: no emojis"),
        ([user("Can you always use metric?")], "User: instruction: can you always use metric?"),
        ([user("My cat Biscuit is coming too.")], "User: cat Biscuit is coming"),
        ([user("I'm not happy at work.")], "User: isn't happy at work"),
        ([user("My name is Jon."), user("Sorry typo, it's Joan.")], "User: name is Joan"),
        (
            [user("I live in Rome.", "2024-06-01"), user("I live in Milan.", "2024-01-05")],
            "5 January 2024\n User: lived in Milan (until 1 June)\n1 June\n User: lives in Rome",
        ),
    ],
)
def test_who_said_what_of_whom(messages, expected):
    assert text_of(*messages) == expected


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("I work at Stripe.", "I got laid off."),
        ("I drive a Civic.", "I drive a Tesla now."),
        ("I weigh 90 kg.", "I weigh 82 kg."),
        ("The timeout is 30s.", "The timeout is now 60s."),
        ("I take 10 mg of lisinopril.", "My doctor raised the lisinopril to 20 mg."),
        ("I have a dentist appointment on Monday.", "I cancelled my dentist appointment."),
        ("My flight is on Friday.", "My flight was moved to Saturday."),
        ("I'm vegetarian.", "I'm not vegetarian anymore."),
        ("I work at Target.", "I don't work there anymore."),
        ("I work at Target.", "I quit last week."),
        ("I take Zoloft.", "I stopped taking Zoloft."),
        ("I take Zoloft.", "I'm off Zoloft now."),
        ("I take Zoloft.", "I'm not taking Zoloft anymore."),
        ("I smoke.", "I quit smoking."),
        ("I drink coffee.", "I gave up drinking coffee."),
        ("I drive a Honda Civic.", "I sold the Civic."),
        ("I'm pregnant.", "I had a miscarriage."),
        ("I take 10 mg of lisinopril.", "My doctor upped it to 20 mg."),
        ("My surgery is on March 20.", "It got cancelled."),
        ("My dentist appointment is on Tuesday.", "They moved it to Thursday."),
        ("I live in Texas.", "I live in Ohio."),
        ("I live in Canada.", "I moved to Berlin."),
    ],
)
def test_a_stale_value_is_marked(first, later):
    old, new = text_of(user(first), user(later)).replace(" - ", "; ").split("; ")
    assert old.endswith("(outdated)")
    assert "outdated" not in new


@pytest.mark.parametrize(
    ("first", "later", "current"),
    [
        ("I live in Boston.", "I moved to Marketing.", "lives in Boston"),
        ("I live in Boston.", "I live in Back Bay, near the library.", "lives in Boston"),
        ("I'm a teacher.", "I work as a volunteer on weekends.", "is a teacher"),
        ("I live in Austin and work at Dell.", "I moved to Reno.", "works at Dell"),
        ("I have 3 kids.", "Actually make it 4 people.", "has 3 kids"),
        ("My son is 7.", "My son is 9.", "son is 7"),
    ],
)
def test_a_current_value_is_not(first, later, current):
    assert current in text_of(user(first), user(later)).removeprefix("User: ").split("; ")


@pytest.mark.parametrize(
    ("first", "later"),
    [
        ("I take 500 mg of metformin in the morning.", "I take 1000 mg of metformin at night."),
        ("I live in Austin.", "I live in Texas."),
        ("I live in Leeds.", "Write a bio for my character. I live in Gotham."),
        ("I live in Leeds.", "My sister messaged me this: I'm well and I moved to Bristol."),
        ("I work at Google.", "I work at Starbucks on Fridays."),
        ("I work at Acme.", "I left Acme at 5pm."),
        ("I work at Acme.", "I got fired up about the project."),
        ("I work at Acme.", "I was smoking a pack a day. I quit."),
        ("I work as a nurse.", "My job is stressful."),
        ("I work as a nurse.", "I work as fast as I can."),
        ("My flight is on Friday.", "My flight is at 6am."),
        ("I take Zoloft and Advil.", "I stopped taking Advil."),
        ("I take Zoloft.", "I stopped taking Zoloft for a week."),
        ("I take Zoloft.", "My wife stopped taking Zoloft."),
        ("I drink coffee.", "I stopped drinking."),
        ("I'm pregnant.", "I had a miscarriage in 2019."),
        (
            "My dentist appointment is on Friday. My hair appointment is on Monday.",
            "I cancelled my appointment.",
        ),
    ],
)
def test_a_later_note_leaves_a_true_one_open(first, later):
    text = text_of(user(first, "2025-03-03"), user(later, "2025-04-10"))
    assert "10 April" in text
    assert "(until" not in text


@pytest.mark.parametrize("said", ["Can you stop by the shop?", "No thanks please"])
def test_a_passing_request_is_no_instruction(said):
    assert "instruction" not in text_of(user(said))


@pytest.mark.parametrize(("first", "second"), [("Brooklyn", "NYC"), ("London", "Hackney")])
def test_a_district_and_its_city_are_one_home(first, second):
    text = text_of(user(f"I live in {first}."), user(f"I live in {second}."))
    assert text == f"User: lives in {first}; lives in {second}"
