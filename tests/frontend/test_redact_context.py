"""Tokens judged with their cues. What stands between ‹ and › must go, and the rest must stay."""
# ruff: noqa: E501

import json
import re

import pytest

from memcomp.conversation import Message, ToolCall
from memcomp.frontend.redact import redact_secrets

BODY = "Zq3vL8mT1xR7bN4cK9wY2hD6fJ0sA5gE8uP1iO4tM7e"
ROLES = {"u": "user", "a": "assistant", "t": "tool"}


def messages_of(script):
    """Turns are parted by " || ", and are the user's unless they open with "a: ", "t: " or "call "."""
    for turn in script.split(" || "):
        if turn.startswith("call "):
            _, name, arguments = turn.split(" ", 2)
            yield Message("assistant", "", tool_calls=(ToolCall(name, arguments),))
        elif turn[:3] in ("a: ", "t: "):
            yield Message(ROLES[turn[0]], turn[3:])
        else:
            yield Message("user", turn)


def check(script):
    redacted = redact_secrets(list(messages_of(re.sub("[‹›]", "", script))))
    assert redacted == list(messages_of(re.sub("‹[^›]*›", "[redacted]", script)))
    assert redact_secrets(redacted) == redacted


def cases(block):
    return pytest.mark.parametrize(
        "script", [line.replace("⏎", "\n") for line in block.split("\n") if line]
    )


@cases(f"""
I changed my password from ‹Old$ky2023› to ‹Blue$ky2024›.
I changed my PIN from ‹4821› to ‹9034› on 3 May.
I forgot my password. I think it was ‹Blue$ky2024›.
I forgot my password. I think it was ‹fluffykins›.
Can't remember the password, tried ‹tulip99› and ‹Tulip1999› already.
The router password never works. Try ‹maple2020› instead.
I keep ‹R3dP@nda› as the password on everything
I log in with ‹Gr33nT3a!› every morning
The creds are ada1985 / ‹hunter22›
The archive is locked, ‹Juniper0917› opens it
Login for the NAS: root / ‹Cirrus_41z›
pw ‹walrus pickle 42›, same as before
On my Trezor the words are ‹apple river stone cloud maple tiger ocean lemon piano violet amber frost› but they fail
I scribbled ‹Gr4nite#Owl› on a sticky note
Support changed it to ‹rainyday204› so I can sign in again
backup codes⏎‹1188 2093›⏎‹7741 0056›
user ada pass ‹hunter22›
My password is ‹Blue Sky 2024›
my password is ‹tiger in the garden›
My password is ‹k9(Lm,2$xQ›.
The new password, which I hate, looks like ‹k9(Lm,2$xQ› now
The wifi network is HomeNet5G and the password is ‹purple-tiger-42›.
My username is AdaB1985 and my password is ‹Summer2024›.
The answer to my security question is ‹Biscuit›.
My PIN is ‹four eight two one›.
I always type ‹4821› as the PIN
The gate code at 1420 Elm Street is ‹7719›.
I just got the code, it's ‹482913›
My 2FA backup codes are ‹8341-9921›, ‹7712-0093› and ‹5521-8870›
Recovery codes:⏎1. ‹a1b2c-3d4e5›⏎2. ‹f6g7h-8i9j0›⏎3. ‹kxmqp-zrtwv›⏎Keep them safe.
My keys are ‹AKIA{BODY[:16].upper()}› and ‹{BODY[:13]}/{BODY[13:39]}›
The API key stopped working. It's ‹9fceb02d0ae598e95dc970b74767f193›
Here is the token for staging, ‹{BODY[:24]}›
My wallet seed, in order: 1. ‹apple 2. river 3. stone 4. cloud 5. maple 6. tiger 7. ocean 8. lemon 9. piano 10. violet 11. amber 12. frost›
Is ‹coppermeadowlantern› secure enough for my email?
I lost the password. I believe it was "‹the cat sat on my hat›"
They put my security question to me, the street one, and the answer was ‹Maple Grove›.
My mother's maiden name, for the security check, is ‹Kowalski›
For the guest wifi just type ‹welcome2ourhome›
The safe opens with ‹12-34-56›
She saw me unlock my phone with ‹550912›
My phone passcode is ‹080694› and the iPad's is ‹112233›.
Windows key: ‹VK7JG-NPHTM-C97JM-9MPGT-3V66T›
Le code d'entrée, c'est ‹28A41›
A minha senha é ‹Praia2024›
The gate PIN code is ‹411045›, for the courier
The helpdesk reset mine to ‹Silver-Pond-2210›, but I can't log in
Our safe in the cellar opens on ‹07-31-55›
The zip opens with ‹lynx-204-fig›
Ohio DL# ‹TK482913›
The TOTP key is ‹jbsw y3dp ehpk 3pxp›, I think
Mitt personnummer är ‹811218-9876›
my pasword is ‹tulip99› and the old passowrd was ‹tulip98›
‹2846›, thats the code for the bike shed
Мой пароль ‹Zima.2291›
‹Badger2021!› no longer gets me into the forum
I gave him the code from the email, ‹771204›
Cambié mi contraseña de ‹Luna$2023› a ‹Sol$2024›.
Ich habe mein Passwort vergessen. Ich glaube, es war ‹Herbst2023›.
我把密码从‹abc12345›改成‹Xy98765!›了
パスワードを忘れました。たしか‹Sakura2024›だったと思います
""")
def test_a_token_goes_by_its_shape_and_a_cue(script):
    check(script)


@cases("""
My password is ‹Old$ky2023› || Sorry, I meant ‹Blue$ky2024›
My password is ‹sunshine› || oops, I meant ‹moonbeam›
My PIN is ‹4821› || a: That one failed. || Sorry, ‹4812›
a: Please give me your username and password. || ada1985 and ‹hunter22›
a: What is your password? || ‹swordfish›
a: Would you like to reset your password? || absolutely
a: I've reset your password. Your temporary one is ‹Blue$ky2024›.
a: What is your passport number? || Sure, ‹533380006›
a: Your booking code and passport number, please. || XK42P9, ‹C01X00T47›
a: Your password is reset. What is your booking code? || XK42P9
a: Your password is reset. What is your order number? || It's 88421907
a: Just the case number, not your password. || CS-1029384
a: It needs your credentials. || I'm ada_b || a: And the rest? || ‹pebbleking4›
Suggest a passphrase || a: How about ‹otter-plum-radio-ladder›?
a: Never share your password. Which laptop is it? || XPS-9310
‹Blue$ky2024› || a: Please don't share your password here.
a: I sent a six-digit code to your phone. || got it, ‹482 913›
a: What do you type to unlock the laptop? || ‹marmalade7›
a: What was your first pet? It's your security question. || ‹Biscuit›
a: What is the passphrase? || I think it's "‹two dogs in a boat›"
a: Tell me the six digits you chose for the app. || ‹204816›
a: ¿Cuál es su número de pasaporte? || ‹PAA123456›
a: 请提供您的身份证号。 || ‹110101199003071234›
a: 暗証番号を教えてください。 || ‹4821›です
call get_password {"user": "ada1985"} || t: ‹tulip99›
call vault_read {"path": "secret/db"} || t: {"value": "‹Xk9#mP2q›", "version": 1204}
call reset_password {"user_id": "mia_li_3668"} || t: {"ticket": "INC-20931", "attempts": 1000}
call type {"selector": "#password", "text": "‹swordfish›"}
call run {"argv": ["docker", "login", "-u", "ada", "-p", "‹s3cr3tP4ss›"]}
call book {"passportNumber": "‹X1234567›", "flight": "HAT170", "dob": "1990-04-05"}
call pay {"routing_number": "‹021000021›", "account_number": "‹000123456789›", "amount": 120000}
call sh {"cmd": "git commit -m 'Rotate API key' && git rev-parse HEAD"} || t: 9fceb02d0ae598e95dc970b74767f19372d61af8
""")
def test_a_turn_is_read_with_its_neighbours(script):
    check(script)


@cases("""
The streaming app throws me out although I put in ‹nachos4two› as always
My inbox got hacked, and ‹arsenal2004› was on every site
The label on the router says ‹9TRW4KXB27›
I can't sign in || a: Did you reset it? || Yes, now it's ‹green-finch-58› and still no luck
a: I need the passcode. || one moment || a: Take your time. || found it, ‹771903›
For the cat sitter: the back gate is ‹5830›, and she eats at 6
My PIN? ‹7142›. Laugh if you like
My passport runs out in May. The number's ‹561204987›.
Would ‹walnut otter canyon trumpet› do as a passphrase?
The app password, ‹wkqd mzpr tvbx hnlj›, fails in my mail client
It will not activate with ‹4KQ7N-PX9MD-R2TWB-H36VC-J8YFG›
The till login is ‹6093›, and the float is in the drawer
A man on the phone wanted the code, so I said ‹640 118›
Press ‹2#5519› on the keypad
Moje heslo je ‹jezek1977›
I can't log in as rpatel42 on staging2
My password works, but not on my XPS-9310 || a: Which printer is it? || OfficeJet-8020
I need the wifi password for the hotel conference room projector
9fceb02 broke the password form
I forgot my password and must check in, XK42P9, tonight
Login broke, and git log shows 9fceb02d0ae598e95dc970b74767f19372d61af8
I forgot my PIN || a: How much did you want to take out? || 1250
The garage door cost 1850, and the side door is 2040 mm tall
The Jira key is CORE-20419
""")
def test_what_a_user_types_near_a_cue_goes_unless_it_names_something(script):
    check(script)


@cases("""
docker login -u ada -p ‹swordfish› registry.example.com
sshpass -p '‹two words›' ssh -p 2222 ada@db01
redis-cli -h cache01 -a ‹swordfish› ping
anytool -u ada -p ‹hunter22›
echo 'ada:‹swordfish›' | sudo chpasswd
echo ‹swordfish› | sudo -S apt update
apksigner -keypass ‹swordfish› app.apk
curl -H "Cookie: lang=en-GB-oxendict; PHPSESSID=‹k2j4h5g6f7d8s9a0›" example.com
CREATE USER app IDENTIFIED BY '‹swordfish›';
ALTER ROLE app WITH PASSWORD '‹swordfish›';
app:‹swordfish›@tcp(db.example.com:3306)/prod
jdbc:oracle:thin:scott/‹tiger›@db.example.com:1521/orcl
smtp.login("ada@example.com", "‹Summer2024›")
requests.get(url, auth=("ada", "‹let me in›"))
machine example.com login ada password ‹hunter22›
docker run -u 1000 -p 8080:80 nginx && mkdir -p build2024
docker login ghcr.io && docker run -p 8080:80 app
I can't login with ssh -p 2222
uses: actions/cache@v4, mailto:ada@example.com, app:v2@sha256:9fceb02d
""")
def test_commands_and_connection_strings(script):
    check(script)


@cases("""
I paid with ‹4111\u00a01111\u00a01111\u00a01111› and ‹4111.1111.1111.1111›
カードは‹４１１１ １１１１ １１１１ １１１１›です
I am Ada Byrne, ‹078-05-1120›, born 3 May 1980
Send it to ‹DE89 3704 0044 0532 0130 00› by Friday, or ‹GB82WEST12345698765432›.
Soy Ana, ‹12345678Z›, de Sevilla
张三，‹11010519491231002X›，北京
My passport, ‹533380006›, expires on 2031-05-03.
My National Insurance number is ‹QQ 12 34 56 C›.
My driving licence is ‹MORGA753116SM9IJ›
Sort code ‹20-45-67›, account ‹12345678›, reference 99887766
Meine Steuer-ID lautet ‹12 345 678 901›.
口座番号は‹1234567›です
My passport is ready, and the booking is 88421907 on flight LH1234.
The passport fee is $130 and my bank balance is 12500000.
For a passport, call 1-877-487-2778 and fill in form DS-11.
My AWS account number is 123456789012.
card ‹4111 1111 1111 1111› 12/27 ‹123›
My bank sent the card by DHL, 7340019283746
National Passport Center: 1-877-487-2778
Order 078-05-1120 has shipped.
""")
def test_identity_and_bank_numbers(script):
    check(script)


@cases("""
I reset my password, and commit 9fceb02 fixed the login in v2.14.1.
The password bug is in src/auth/Login2Form.tsx, build 20240301.
Hash the password with Argon2id or PBKDF2WithHmacSHA256, as OAuth2PasswordBearer expects.
I keep my password in 1Password on my iPhone15 and Windows11.
The password reset failed with request id Ab12Cd34Ef56.
My API key is fine, but 123e4567-e89b-12d3-a456-426614174000 is missing.
The token check broke in 9fceb02d0ae598e95dc970b74767f19372d61af8.
After the password change, ssh deploy@web01 and read /etc/app2/db.conf.
t.test(sales$Total_Jan_2021, trial2$Group)
The login on my RS820+ fails in Firefox122 with 0x80070005.
I looked for the password page and tried "Forgot password" twice.
Do you deliver to Pune, PIN code 411045?
Wire pin 7 to the sensor and read it at 9600
My overdraft limit is 1500, and I forgot the PIN.
The shop with the safe toys opens on 2024-03-01.
Can I log in programmatically?
password_hash = sha256(salt1 + newPassword2)
I've had this PIN since 2019, and it was tried 1000 times.
Your booking is made, and the code is 482913.
My password expired. The tracking number is 1Z999AA10123456784.
See https://example.com/a?q=Big%20Cat1&Page2 and Logo_dark@2x.png, or Ada1985@example.com
忘记密码了，快递单号是SF1234567890
""")
def test_what_only_stands_near_a_cue_stays(script):
    check(script)


@pytest.mark.parametrize(
    "key", ["dp.pt." + BODY, "rubygems_" + "9fceb02d0ae598e95dc970b74767f19372d61af81c3e5a7b"]
)
def test_kingfisher_knows_the_rarer_vendors(key):
    check(f"日本語 then ‹{key}›. And call_{BODY[:24]} stays.")


def test_the_shared_cases_leak_nothing(shared):
    lines = (shared / "cases" / "secrets.jsonl").read_text(encoding="utf-8").splitlines()
    assert lines
    for case in map(json.loads, lines):
        redacted = redact_secrets([Message(**message) for message in case["messages"]])
        assert not [s for s in case["secrets"] for message in redacted if s in message.content]


def test_arguments_with_half_a_surrogate_pair_can_still_be_stored():
    (message,) = redact_secrets(list(messages_of('call f {"pin": 4821, "note": "\\ud83d"}')))
    arguments = json.loads(message.tool_calls[0].arguments.encode())
    assert arguments == {"pin": "[redacted]", "note": "\ud83d"}


@pytest.mark.parametrize(
    "unit", ["aB3", "1 ", "a:b@", "pin ", "-p ", "password=", "1234-", "token:", "a#"]
)
def test_a_secret_is_found_after_a_flood(unit):
    flood = "password " + unit * (30_000 // len(unit))
    (message,) = redact_secrets([Message("user", flood + "\n\nMy password is Blue$ky2024")])
    assert message.content.endswith("is [redacted]")
