import json

import pytest

from memcomp.conversation import Message, ToolCall
from memcomp.frontend.redact import redact_contacts, redact_secrets

# Keys are put together here so that secret scanners do not take this file for a leak.
BODY = "Zq3vL8mT1xR7bN4cK9wY2hD6fJ0sA5gE8uP1iO4t"


def chat(*texts):
    return [Message(("user", "assistant")[i % 2], text) for i, text in enumerate(texts)]


def redacted(*texts):
    return [message.content for message in redact_secrets(chat(*texts))]


def check(marked, redact=redact_secrets):
    """The parts of `marked` between ‹ and › must go, and the rest must stay exact."""
    parts = marked.replace("›", "‹").split("‹")
    (message,) = redact(chat("".join(parts)))
    assert message.content == "[redacted]".join(parts[::2])
    assert redact([message]) == [message]


@pytest.mark.parametrize(
    "key",
    [
        "sk-" + BODY,
        "sk-proj-" + BODY + "_x-" + BODY,
        "sk-ant-api03-" + BODY,
        "sk_live_" + BODY[:24],
        "ghp_" + BODY[:36],
        "github_pat_" + BODY,
        "glpat-" + BODY[:20],
        "AKIA" + BODY[:16].upper(),
        "AIza" + BODY[:35],
        "xoxb-" + "1234567890-" + BODY[:24],
        "hf_" + BODY[:34],
        "npm_" + BODY[:36],
        "SG." + BODY[:22] + "." + BODY,
        "123456789:AA" + BODY[:33],
        "eyJ" + BODY[:17] + ".eyJ" + BODY + "." + BODY,
    ],
)
def test_a_vendors_key_goes_wherever_it_stands(key):
    check(f"Use ‹{key}›.")
    check(f'client = Client("‹{key}›")')
    check(f"我用的是‹{key}›，不行")


@pytest.mark.parametrize(
    "marked",
    [
        f"so:\n‹-----BEGIN EC PRIVATE KEY-----\n{BODY}\nab==\n-----END EC PRIVATE KEY-----›\nok?",
        f"cut off: ‹-----BEGIN OPENSSH PRIVATE KEY-----\n{BODY}\n{BODY}›\nWhy?",
        f"Authorization: Bearer ‹{BODY}›",
        'curl -H "Authorization: Basic ‹YWRhOnNlY3JldA==›" localhost',
        "curl -u ada:‹opensesame› localhost",
        "mysql -u root -p‹Tr0ub4dor› shop",
        "postgres://ada:‹p@ss-w0rd›@db.example.com:5432/shop",
        f"https://example.com/feed?id=7&token=‹{BODY}›&page=2",
        f"https://hooks.slack.com/services/‹T000/B000/{BODY}›",
        "DB_PASSWORD=‹swordfish›\nDB_PORT=5432",
        f"export AWS_SECRET_ACCESS_KEY=‹{BODY[:20]}/{BODY[:19]}›",
        '{"user": "ada", "password": "‹two words›", "retries": 3}',
        r"{\"apiKey\": \"‹abc123›\"}",
        "config['client_secret'] = '‹shh›'",
        "db:\n  password: ‹swordfish›\n  port: 5432",
        "Server=db;User=ada;Password=‹Tr0ub4dor›;Timeout=5",
        "login --password ‹swordfish› --verbose",
        "<password>‹swordfish›</password>",
    ],
)
def test_secrets_in_code_and_configuration_go(marked):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "My password is ‹hunter2›.",
        "my password is ‹sunshine›, don't tell anyone",
        "My password is ‹Tr0ub4dor&3!› and I like tea.",
        "The wifi password's ‹BlueHouse›",
        'My password is "‹let me in›".',
        "The password for my bank account is ‹Maple#2024›.",
        "The password to the router is ‹swordfish›.",
        "I changed my password to ‹N3wpass› yesterday.",
        "My password was ‹oldpass1› but now it's ‹newpass2›.",
        "username ada, password ‹hunter2›",
        "pw: ‹hunter2›",
        "Your temporary password is: **‹Xk9#mP2q›**",
        "‹hunter2› is my password",
        "I use ‹Maple2024› as my email password.",
        "My passphrase is ‹correct horse battery staple›.",
        "My login is ada / ‹S3cret!pass›",
        "I set the admin password to ‹swordfish›.",
        "My password, by the way, is ‹Zebra!9x›",
        "The password for the guest network at the office is ‹Welcome2024›",
        "Is ‹Sunshine123› a good password?",
        "passcode is ‹tulip99›",
        "the 3 digits on the back are ‹123›",
        "wifi密码‹12345678›",
        "My PIN is ‹4821›.",
        "my pin number for the debit card is ‹4821›",
        "PIN ‹4821›",
        "The door code is ‹7719#›.",
        "The code to the garage is ‹7719›",
        "The verification code is ‹482 913›.",
        "My SSN is ‹078-05-1120›.",
        f"My API key is ‹{BODY[:20]}›.",
        "seed phrase: ‹apple river stone cloud maple tiger ocean lemon piano violet amber frost›",
        "Mi contraseña es ‹girasol›.",
        "La clave del wifi es ‹Casa2024›",
        "El PIN de mi tarjeta es ‹4821›",
        "Mein Passwort lautet ‹Sommer2024!›",
        "Das WLAN-Passwort ist ‹sonnenblume›.",
        "Meine Geheimzahl ist ‹4821›.",
        "我的密码是‹abc123456›，别告诉别人",
        "銀行卡密碼：‹882914›",
        "パスワードは‹sakura2024›です",
        "暗証番号は‹4821›です",
        "暗証番号は‹４８２１›です",
    ],
)
def test_secrets_in_prose_go(marked):
    check(marked)


@pytest.mark.parametrize(
    "marked",
    [
        "Charge ‹4111 1111 1111 1111›, exp 04/27, CVV ‹123›.",
        "‹5555-5555-5555-4444›",
        "use ‹378282246310005› please",
        "For order 77 use ‹4111 1111 1111 1111›",
        "My card number is ‹1234 5678 9012 3456›.",
        "卡号‹6212345678901232›",
    ],
)
def test_card_numbers_go(marked):
    check(marked)


@pytest.mark.parametrize(
    "text",
    [
        "I forgot my password.",
        "My password is too short.",
        "My password is wrong, and my PIN is blocked.",
        "The password was changed on 2024-03-01.",
        "A strong password is important.",
        "The password must be 12+ characters.",
        "My password manager is Bitwarden.",
        "The password reset ticket is INC-20931.",
        "I reset my password and my booking code is XK42P9.",
        "Password: choose a long one",
        "My PIN is 4 digits long.",
        "Connect the LED to pin 13.",
        "The secret is butter.",
        "Pick a password: A strong password helps.",
        "My login is ada.l1985",
        "The login is https://example.com/login1",
        "You need a password to continue.",
        "The primary key is user_id_12345",
        "session=123e4567-e89b-12d3-a456-426614174000",
        "The key is consistency.",
        "The zip code is 94110 and the promo code is SAVE20.",
        "My boarding pass is AB12345678.",
        "Booking XK42P9, order 112-4455667-1234567, flight LH1234.",
        "Order number 4111111111111111 has shipped.",
        "tracking 9400111899223197428490",
        "The card ending in 4242 expires in 2027.",
        "at 1683532800000 ms, ratio 0.4111111111111111",
        "commit 9fceb02d0ae598e95dc970b74767f19372d61af8",
        "id 123e4567-e89b-12d3-a456-426614174000",
        "see /home/ada/projects/task-runner-config/secrets.yaml",
        "pip install sk-learn-extensions-for-everyone",
        "password = request.form['password']",
        "def login(user: str, password: str) -> None:",
        "connect(user=user, password=password)",
        'api_key = os.environ["API_KEY"]',
        "API_KEY=${API_KEY}\nTOKEN=<your token>\nSECRET_KEY=YOUR_SECRET_KEY",
        'max_tokens=4096, pad_token="<pad>", sort_key="created_at"',
        "PWD=/home/ada",
        'CREDENTIALS = "project-379922-9d9af53bf1a0.json"',
        "https://example.com:8080/a@b",
        "the bearer of bad news",
        "-----BEGIN PUBLIC KEY-----\n" + BODY,
        "Olvidé mi contraseña. La contraseña es incorrecta.",
        "La clave es practicar.",
        "Mein Passwort ist abgelaufen.",
        "我忘记密码了，订单号是A12345678",
        "パスワードを忘れました。予約番号はXK42Pです",
        "Write to ada@example.com or call +1 415 555 0132.",
    ],
)
def test_ordinary_text_stays_exact(text):
    assert redacted(text) == [text]


def test_an_echo_goes_too():
    assert redacted("My password is hunter2", "Is hunter2 safe? No.", "ok", "Drop hunter2.")[
        1::2
    ] == [
        "Is [redacted] safe? No.",
        "Drop [redacted].",
    ]


def test_a_commonplace_secret_goes_only_where_it_is_the_secret():
    assert redacted(
        "My PIN is 2019.",
        "2019 is easy to guess.",
        "I moved in 2019.",
        "Nice.",
        "Is 2019 a bad PIN?",
    )[1:] == [
        "[redacted] is easy to guess.",
        "I moved in 2019.",
        "Nice.",
        "Is [redacted] a bad PIN?",
    ]


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("What is your PIN?", "It's 4821.", "It's [redacted]."),
        ("Please enter your password.", "hunter2", "[redacted]"),
        ("What is your password?", "I forgot", "I forgot"),
        ("Your PIN is reset. What is your zip code?", "94110", "94110"),
    ],
)
def test_a_bare_answer_is_read_with_its_question(question, answer, expected):
    assert redacted("Hi", question, answer)[2] == expected


def test_a_secret_does_not_reach_into_the_next_message():
    assert redacted("I will send the password:", "Room42 is free") == [
        "I will send the password:",
        "Room42 is free",
    ]


def test_tool_arguments_stay_json():
    arguments = {
        "order": "XK42P9",
        "auth": {"password": 'a"b', "pin": 4821},
        "commands": ["export API_TOKEN=" + BODY + "\nls"],
        "count": 4821000,
    }
    calls = (ToolCall("run", json.dumps(arguments)), ToolCall("sh", "PASSWORD=hunter2 ./go"))
    (message,) = redact_secrets([Message("assistant", "", tool_calls=calls)])
    assert json.loads(message.tool_calls[0].arguments) == {
        "order": "XK42P9",
        "auth": {"password": "[redacted]", "pin": "[redacted]"},
        "commands": ["export API_TOKEN=[redacted]\nls"],
        "count": 4821000,
    }
    assert message.tool_calls[1].arguments == "PASSWORD=[redacted] ./go"


@pytest.mark.parametrize(
    "marked",
    [
        "Write to ‹ada.l+x@mail.example.co.uk›.",
        "邮箱是‹li@example.cn›，谢谢",
        "Call ‹+1 415 555 0132› or ‹(415) 555-0132›.",
        "my number is ‹4155550132›",
        "Ruf an: ‹030 12345678›",
        "Mi móvil es ‹612 345 678›",
        "手机号‹13812345678›",
        "‹090-1234-5678›です",
        "I live at ‹221B Baker Street, Apt 4›, London.",
        "i live at ‹42 elm street› now",
        "Vivo en ‹Calle de Alcalá 42›, Madrid.",
        "Ich wohne in der ‹Goethestraße 12›.",
        "我住在北京市朝阳区‹建国路88号›",
        "住所は渋谷区‹神南1丁目2-3›です",
        "Order 415-555-0132 came on 2023-05-08 at 10:30 for $1,250,000.",
        "From 2019-2023, version 1.2.3, host 192.168.100.200, 10 000 000 steps.",
        "git@github.com:ada/repo.git and lodash@4.17.21",
        "It is 5 minutes down the road from Baker Street.",
    ],
)
def test_contact_details_go_when_asked(marked):
    check(marked, redact_contacts)
