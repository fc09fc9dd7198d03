import base64
import random
import string
import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from starkeep.text.redaction import drop_binary, redact

ALPHANUMERIC = string.ascii_letters + string.digits
ALPHABETS = [
    ALPHANUMERIC,
    string.ascii_letters,
    string.ascii_lowercase,
    string.digits,
    "0123abcdef",
]

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)


def fake(length, alphabet=ALPHANUMERIC, seed=0):
    return "".join(random.Random(seed).choices(alphabet, k=length))


def fake_base64(size):
    return base64.b64encode(random.Random(size).randbytes(size)).decode()


def wrap(text, width, newline="\n"):
    return newline.join(text[start : start + width] for start in range(0, len(text), width))


def assert_only_the_value_goes(template, value):
    assert redact(template.replace("§", value)) == template.replace("§", "[redacted]")


SETTINGS = [
    "Remember that deploys need export BILLING_API_TOKEN=§ first",
    "DB_PASS=§",
    "PGPASSWORD=§ psql -h db",
    "aws_secret_access_key = §",
    "db:\n  password: §\n  port: 5432",
    "password: |\n  §\nport: 1",
    "- name: DB_PASSWORD\n  value: §",
    '{"clientSecret":"§","user":"ann"}',
    '{\\"api_key\\": \\"§\\", \\"n\\": 1}',
    "token = '§'",
    'password: str = "§"',
    'os.environ["TOKEN"] = "§"',
    "define('DB_PASSWORD', '§');",
    "<password>§</password>",
    '<add key="ApiKey" value="§"/>',
    "Server=db;Password=§;Database=shop",
    "**Password:** §",
    "X-Api-Key: §",
]
COMMANDS = [
    "postgres://app:§@db.example:5432/shop",
    "redis://:§@cache.example",
    "https://example.com/v1?access_token=§&page=2",
    "curl -H 'Authorization: Bearer §' example.com",
    "Authorization: Basic §",
    "curl -s -u ann:§ https://example.com",
    'curl --user "ann:§" https://example.com',
    "mysql -u root -p§ shop",
    "deploy --password § --force",
    "deploy --token=§",
    "sshpass -p '§' ssh box",
    "docker login -u ann -p § registry.example",
    "CREATE USER ann IDENTIFIED BY '§';",
]
PROSE = [
    "the password is §.",
    "my API key for staging is §, keep it safe",
    "I changed the password to § yesterday",
    "log in with password § please",
    "use § as the password",
    "the token is `§`",
    "Here is the password:\n§\nThanks",
    "数据库密码是 §",
    "数据库密码是§，别告诉别人",
    "密码：§",
    "密码§",
    "密钥为§。",
    "把密码改成 § 吧",
    "测试环境的token是§请保存",
    "密码是“§”",
    "密码如下：\n```\n§\n```",
]
TEMPLATES = SETTINGS + COMMANDS + PROSE


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_named_credential_goes_and_its_sentence_stays(template):
    assert_only_the_value_goes(template, fake(24))


@seeded
@given(
    template=st.sampled_from(TEMPLATES),
    alphabet=st.sampled_from(ALPHABETS),
    length=st.integers(16, 300),
    seed=st.integers(0, 10**6),
)
def test_random_values_go_whatever_their_alphabet(template, alphabet, length, seed):
    assert_only_the_value_goes(template, fake(length, alphabet, seed))


@seeded
@given(template=st.sampled_from(TEMPLATES), seed=st.integers(0, 10**6))
def test_no_long_run_of_a_value_with_symbols_survives(template, seed):
    value = fake(20, ALPHANUMERIC + "!@#$%^&*-_+=/", seed)
    redacted = redact(template.replace("§", value))
    assert not any(value[start : start + 8] in redacted for start in range(len(value) - 7))


@pytest.mark.parametrize(
    ("template", "value"),
    [
        ('password = "§"', "correct horse battery staple"),
        ("POSTGRES_PASSWORD=§", "postgres"),
        ("the wifi password is §.", "swordfish"),
        ("密码是§", "123456"),
        ("my PIN is §", "4821"),
        ("mysql://root:§@db.example/shop", "p@ss/w#rd"),
        ("Cookie: §\nAccept: */*", f"theme=dark; sid={fake(20)}"),
        ("https://hooks.slack.com/services/§", f"T{fake(8)}/B{fake(8)}/{fake(24)}"),
    ],
)
def test_chosen_passwords_cookies_and_webhooks_go(template, value):
    assert_only_the_value_goes(template, value)


@pytest.mark.parametrize(
    ("prefix", "length"),
    [
        *[(each, 36) for each in "sk- sk-ant-api03- ghp_ glpat- xoxb- sk_live_ npm_ hf_".split()],
        *[(each, 40) for each in "github_pat_ AIza pypi- ya29. AKID 123456789:AA".split()],
        ("AKIA", 16),
        ("LTAI", 20),
        (f"eyJ{fake(20)}.{fake(30)}.", 43),
    ],
)
@pytest.mark.parametrize("template", ["try § now.", "用§试试", '"one\\n§"'])
def test_vendor_tokens_go_without_a_name(template, prefix, length):
    alphabet = string.ascii_uppercase + string.digits if prefix == "AKIA" else ALPHANUMERIC
    assert_only_the_value_goes(template, prefix + fake(length, alphabet))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\\n"])
@pytest.mark.parametrize("terminated", [True, False])
def test_private_keys_go(newline, terminated):
    begin, end = (f"-----{word} RSA PRIVATE KEY-----" for word in ("BEGIN", "END"))
    lines = [begin, wrap(fake_base64(301), 64, newline), *[end] * terminated]
    assert_only_the_value_goes("Use this\n§\nand then log in.", newline.join(lines))


@pytest.mark.parametrize(
    "text",
    [
        "Password reset lives in auth/reset.py",
        f"fixed the token bug in {fake(40, '0123456789abcdef')}",
        f"key: {uuid.UUID(int=random.Random(0).getrandbits(128))}",
        "max_tokens=4096",
        "token = get_token()",
        "password: str",
        "password = base64.b16encode(raw)",
        "send the password to authenticate",
        'names = ["session_key", "w32-window-exists-p"]',
        "password: Optional[str] = None",
        "connect(user=user, password=password)",
        "password = settings.db_password",
        "API_KEY=$API_KEY",
        "token: ${{ secrets.NPM_TOKEN }}",
        "OPENAI_API_KEY=<your key>",
        'os.environ["TOKEN"]',
        '"password": "Enter your password"',
        "the token is expired",
        "the password is incorrect.",
        "the password is stored in the vault",
        "密码是加密存储的",
        "密码是 bcrypt 加密的，密码为8位",
        "primary key = id",
        "PWD=/home/ann/code/shop",
        "password_file: /run/secrets/db",
        "ssh://git@example.com:22/shop.git http://localhost:3000/@scope/name",
        "mysql -u root -p shop",
        "the task-scheduler-configuration-page and hf_hub_download_with_retries",
        "",
    ],
)
def test_ordinary_text_is_unchanged(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a <private>b\nc</private> d", "a [private] d"),
        ("a<PRIVATE>b</Private>c<private>d</private>", "a[private]c[private]"),
        ("a <private>b <private>c</private> d</private> e", "a [private] e"),
        ("İ你好<private>never closed\nb", "İ你好[private]"),
        ("a </private> b", "a </private> b"),
        ("the `<private>` tag hides text", "the `<private>` tag hides text"),
        ("the `<private>` tag: <private>b", "the `<private>` tag: [private]"),
        ("a `<private>`b`</private>` c", "a `[private]` c"),
    ],
)
def test_private_passages_go(text, expected):
    assert redact(text) == expected


FRAGMENTS = [
    *"password|TOKEN|key|密码|是|=|: | is | |\n|\"|'|\\|@|://|a:|sk-|mysql -p|]|.|\ud800".split(
        "|"
    ),
    *["<private>", "</private>", "[redacted]", "Cookie: ", fake(8), fake(24)],
]


@seeded
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_redacting_twice_changes_nothing(text):
    once = redact(text)
    assert redact(once) == once


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(f"data:image/png;base64,{fake_base64(30)}", id="data URL"),
        pytest.param(fake_base64(5000), id="one line"),
        pytest.param(wrap(fake_base64(5000), 76), id="wrapped"),
        pytest.param(wrap(fake_base64(5001), 64, "\\n"), id="wrapped in JSON"),
        pytest.param(base64.b64encode(bytes(600)).decode(), id="zeros"),
    ],
)
@pytest.mark.parametrize("template", ['{"image": "§"}', "start\n§\nFAILED test_refund_rounding"])
def test_binary_data_is_dropped(template, data):
    assert drop_binary(template.replace("§", data)) == template.replace("§", "[binary data]")


@pytest.mark.parametrize(
    "text",
    [
        pytest.param("-" * 300, id="ruler"),
        pytest.param(wrap(fake(640, "0123456789abcdef"), 64), id="hashes"),
        pytest.param(
            "src/main/java/com/example/shop/billing/refunds/RefundService\n" * 9, id="paths"
        ),
        pytest.param("data: 1, metadata:image/png", id="the word data"),
    ],
)
def test_long_text_is_not_taken_for_binary(text):
    assert drop_binary(text) == text
