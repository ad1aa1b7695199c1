"""The words that say a secret may be near, and the kind that each announces."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Literal, NamedTuple

from memcomp.frontend.cue_set import CueSet
from memcomp.invisible import beyond_plain_ascii

Kind = Literal["password", "login", "pin", "code", "key", "token", "phrase", "document", "account"]


class Cue(NamedTuple):
    start: int
    end: int
    kind: Kind


_NO_BANK = "aws/gcp/azure/loyalty/customer/member/membership/rewards/flyer/utility/billing"
# Commas part the entries and a slash the choices for one word. A space stands for any one mark, or
# for none, as in "api_key" and "apiKey". An entry matches whole words, except at a star.
# "login", "code", "token" and "account" are the vague forms of the kind before each.
_WORDS: dict[Kind | None, str] = {
    "password": """*password*, *passwort*, *passwd, *kennwort*, pass phrase/code/word, passphrases,
        pasword, passw, pw, pwd, psw, pswd, pword, contraseña*, contrasena*, contrasenya,
        wifi/my/login/admin/root/db/new/temp pass, wifi/wlan/wpa/wpa2/network key/code/schlüssel,
        wi fi pass/key/code, psk, mi/su/tu/nueva clave, clave de/del acceso/wifi/mi,
        clave nueva/temporal, identified by, security/secret answer/question, memorable/secret word,
        respuesta secreta, sicherheitsfrage, sicherheitsantwort, securestring,
        smtp/mail/ftp/sql/ssh/user pass, mother s maiden name, mot de passe, mdp, senha,
        palavra passe, wachtwoord, lösenord, parola d ordine, kata sandi, heslo, salasana, passord,
        adgangskode, jelszó, lozinka, p w, p ssword, p ssw0rd, requirepass, community string""",
    "login": """login, logins, logon, log/logs/logged/logging/sign/signs/signed/signing in/into/on,
        log/sign me in, credential, credentials, creds, username, user name, pass, wifi, wi fi,
        wlan, unlock*, locked, encrypted, protected, opens it, opens with, desbloque*, entsperr*,
        gesperrt, authenticat*, auth, sudo, ssh, vpn, decrypt*, sshpass, mysql*, psql, mongosh,
        redis cli, sqlcmd, sqlplus, net use/user, ftp, sftp, smtp, clave, credenciales, usuario,
        iniciar/inicio/inicié sesión, inicio de sesión, zugangsdaten, anmeld*, angemeldet, einlogg*,
        eingeloggt, benutzer*, get/gets/got/let/lets me/you/us in/into/onto, get/got/back in/into,
        admin, router, strong/secure enough, online/internet banking, hacked, breach, leaked,
        phishing, i/you type/enter/put, what/one i use, typed, typing, entered, eingegeben,
        eingeben, tippe, escribo, parola, magic word""",
    "pin": """pin, pins, pin code/number/nummer, cvv, cvv2, cvc, cvc2, otp, totp, mpin, puk, 2fa,
        mfa, digits/numbers/code/three on the back, authenticator,
        door/gate/alarm/garage/safe/lock/padlock/lockbox/locker/keypad/entry/access/unlock/security
        code/codes/combination/combo,
        2fa/mfa/verification/authentication/authenticator/auth/backup/recovery/sms/login/digit/reset
        code/codes, one time code/codes, two factor, keypad, lockbox, key safe, geheimzahl,
        geheimnummer, die/meine/ihre tan, prüfziffer, prüfnummer,
        tür/sicherheits/zugangs/alarm/entsperr/bestätigungs/wiederherstellungs/einmal/tresor
        code/codes, verifizierungscode, código/codigo/códigos/codigos de
        seguridad/acceso/verificación/verificacion/respaldo/recuperación/desbloqueo, número secreto,
        mi/el/su/tu nip, la clave es, disarm*, punch/punched in, telephone/phone banking, digicode,
        code from/in the/my/their/that text/sms/email/app/message, unlock/unlocks/unlocked/unlocking
        the/my/his/her/our phone/iphone/ipad/tablet/door/safe, code secret/confidentiel,
        code d accès/entrée, codice segreto, toegangscode""",
    "code": """the/my/your/a/that/this/new/our/mon/le/der/mein/den/einen/ihr/dein code/codes,
        code for/from/to, combination, combo, código, codigo, codice, kod, digits, door, gate,
        garage, alarm, the/my/bike lock, padlock, the/my/our safe, safe opens with/on, atm,
        voicemail, texted, sms, a text, sent me, tresor, zahlenschloss, alarma, candado, cajero""",
    "key": """api/access/secret/private/license/licence/product/encryption/signing/activation/master
        key/keys, ssh/aws/openai/anthropic/stripe/recovery/subscription/account/app key/keys,
        windows/office/steam/cd/serial/setup/authenticator/totp/2fa key/keys,
        api/access/auth/bearer/refresh/bot/session/github/slack/personal token/tokens,
        api/client/app/webhook/signing/shared/jwt/totp/2fa secret, clave/llave api/secreta/privada,
        clave de api/licencia, clave de la api, api/lizenz/produkt/zugangs schlüssel""",
    "token": """token, tokens, secret, secrets, key, keys, 401, unauthorized, *schlüssel, llave,
        secreto, set/session/auth cookie, cookie session/sessionid""",
    "phrase": """seed/recovery/backup/mnemonic/secret/wallet phrase/words, mnemonic, wallet/my seed,
        12/24/twelve words, wallet, trezor, metamask, ledger, bitcoin, crypto, words are,
        frase semilla, frase de recuperación, wiederherstellungsphrase""",
    "document": """passport, passports,
        passport/licence/license/dl/ni/nhs/medicare/visa/permit number/no/numbers/num,
        driver/drivers/driving licence/license, driver s licence/license, my/your licence/license,
        medicare, medicaid, national/state/government/tax/taxpayer/citizen/resident/personal id,
        national/social insurance/security/identity, identity card/number/document, travel document,
        my/your/his/her id card/number, id card, green card, residence permit/card,
        tax number/file/reference/identification, ssn, itin, ein number, our/my ein/tin/sin/pan,
        nino, utr, tfn, aadhaar, aadhar, pan card/number, sin number, pps, ppsn, bsn, cpf, curp,
        rfc es, nric, hkid, pasaporte, dni, nif, nss, mi/su/tu/el nie/rfc/rut, cédula,
        seguridad/seguro social, carnet/carné/permiso/licencia de conducir, documento de identidad,
        identificación fiscal, reisepass*, passnummer, *ausweis, *ausweisnummer, perso,
        führerschein*, steuer id/nummer, steueridentifikationsnummer,
        steuerliche identifikationsnummer, *versicherungsnummer, versichertennummer, sv/ahv nummer,
        iban, bank/checking/savings/current/chequing account/acct,
        account/acct/routing/transit number/no/numbers/num, bank details, sort code, routing, aba,
        bsb, clabe, número/numero de cuenta/ruta, cuenta bancaria/corriente, konto nummer/nr,
        bankkonto, girokonto, bankleitzahl, blz, bankverbindung, dl, passeport, passaporte,
        passaporto, paspoort, sécurité sociale, codice fiscale, pesel, personnummer, fødselsnummer,
        cpr, henkilötunnus, rijksregisternummer, cnp, oib, egn, cnic, kimlik, emirates id, iqama,
        nin, bvn, ird number, ktp, nik, cnh, cuil, cuit""",
    "account": """account, acct, a c, bank, checking, savings, wire, direct deposit/debit, cuenta,
        banco, konto, überweis*, sin, tin, my/your social, pay me""",
    None: f"""boarding/day/season/bus/rail/travel/ski pass,
        public/primary/foreign/cache/sort key/keys, {_NO_BANK} account,
        {_NO_BANK} account number/no, passport office/application/photo, my/your social media,
        gpio pin""",
}
_NON_LATIN_WORDS: dict[Kind | None, str] = {
    "password": """密码 密碼 口令 密保答案 パスワード パスフレーズ パスコード 合言葉 秘密の質問
        비밀번호 пароль şifre şifrem şifresi şifreniz hasło κωδικός पासवर्ड סיסמה รหัสผ่าน""",
    "login": "登录 登錄 登入 登陆 用户名 解锁 ログイン サインイン ユーザー名 パス المرور khẩu",
    "pin": """验证码 驗證碼 安全码 安全碼 动态码 备用码 恢复码 门禁码
        暗証番号 認証番号 解錠番号 セキュリティコード 認証コード 確認コード バックアップコード
        リカバリーコード ワンタイムコード""",
    "key": """密钥 秘钥 密鑰 金鑰 私钥 令牌 激活码 apiキー アクセスキー シークレット ライセンスキー
        プロダクトキー 秘密鍵""",
    "token": "トークン キー",
    "phrase": "助记词 助記詞 シードフレーズ リカバリーフレーズ",
    "document": """护照 護照 身份证 身份證 身分證 证件号 驾照 駕照 驾驶证 社保号 社保卡
        税号 纳税人识别号 银行账号 银行账户 银行帐号 銀行帳號 銀行帳戶 收款账号 银行卡
        パスポート 旅券 マイナンバー 個人番号 免許証 免許番号 在留カード 年金番号 保険証 口座""",
    "account": "账号 帐号 帳號 账户 银行 銀行 转账 振込",
}

_MARKS_AS_SPACES = bytes(
    ord(char.lower()) if char.isalnum() and char != "º" else ord(" ")
    for char in map(chr, range(256))
)


def _spellings(entry: str) -> Iterator[str]:
    before, after = (" " * (end != "*") for end in (entry[0], entry[-1]))
    for words in product(*(word.split("/") for word in entry.strip("*").split())):
        yield before + " ".join(words) + after
        if len(words) == 2 and min(map(len, words)) > 1:
            yield before + "".join(words) + after


def _typos(word: str) -> Iterator[str]:
    """With a letter left out, doubled, or swapped with the next."""
    for at in range(1, len(word) - 1):
        head, letter, following, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
        for middle in (following, letter * 2 + following, following + letter):
            yield head + middle + tail


_KINDS: dict[str, Kind | None] = {
    spelling: kind
    for kind, entries in _WORDS.items()
    for entry in entries.split(",")
    for spelling in _spellings(entry.strip())
}
_KINDS |= {f" {typo} ": "password" for word in ("password", "passwort") for typo in _typos(word)}
_CUES = CueSet(*_KINDS)
_NON_LATIN_KINDS = {
    word: kind for kind, words in _NON_LATIN_WORDS.items() for word in words.split()
}
_NON_LATIN_CUE = re.compile("|".join(sorted(_NON_LATIN_KINDS, key=len, reverse=True)))
_LETTER = re.compile(r"\w")
_VAGUE = ("login", "code", "token", "account")
_BOARD_PIN = re.compile(r"pins? (?:[ad]|gp(?:io)?)?\d\d?\b(?![ -]\d)")
_POSTAL_PIN = re.compile(r"pin ?code(?: is|:)? ?[1-8]\d\d ?\d{3}\b")
_POSTAL = re.compile(r"\b(?:courier|deliver|address|postal|post office|shipping|district|locality)")
_LOCK = re.compile(r"\b(?:door|gate|lock|unlock|card|keypad|alarm|bank|entry|app)")


def _is_other_pin(folded: str, start: int) -> bool:
    """One on a circuit board, or an Indian postcode."""
    if not _POSTAL_PIN.match(folded, start):
        return _BOARD_PIN.match(folded, start) is not None
    around = max(0, start - 100), start + 100
    return bool(_POSTAL.search(folded, *around)) and not _LOCK.search(folded, *around)


def find_cues(folded: str) -> list[Cue]:
    """In order. Of two that overlap, the longer or the less vague one counts."""
    words = f" {folded} ".encode("latin-1", "replace").translate(_MARKS_AS_SPACES).decode("latin-1")
    found: list[tuple[int, int, Kind | None]] = []
    for start, end in _CUES.spans(words):
        spelling = words[start:end]
        found.append(
            (start - (spelling[0] != " "), end - 1 - (spelling[-1] == " "), _KINDS[spelling])
        )
    if not folded.isascii() and _LETTER.search(beyond_plain_ascii(folded)):
        found += (
            (*cue.span(), _NON_LATIN_KINDS[cue.group()]) for cue in _NON_LATIN_CUE.finditer(folded)
        )
    kept: list[tuple[int, int, Kind | None]] = []
    for start, end, kind in sorted(found, key=lambda cue: (cue[0], -cue[1])):
        if not kept or start >= kept[-1][1]:
            kept.append((start, end, kind))
        elif end > kept[-1][1] and (kind not in _VAGUE or kept[-1][2] in _VAGUE):
            kept[-1] = (kept[-1][0], end, kind)
    return [
        Cue(start, end, kind)
        for start, end, kind in kept
        if kind and not (kind == "pin" and _is_other_pin(folded, start))
    ]
