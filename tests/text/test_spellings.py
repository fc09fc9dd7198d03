import pytest

from starkeep.text.redaction import redact
from starkeep.text.statements import find_statements
from tests.support import chat, texts

SECRET = "q7Zk" + "Xw2Rv9LmT4" + "bNc8Hd"


@pytest.mark.parametrize(
    ("said", "query"),
    [
        ("Retries use exponential back-off", "backoff"),
        ("Retries use exponential backoff", "back-off"),
        ("Receipts go out by e-mail", "emails"),
        ("Ask IT for a laptop", "IT"),
        ("服务器在US", "US?"),
    ],
)
def test_a_word_is_found_however_it_is_spelled(shop, said, query):
    shop.record(chat("monday", said) + chat("tuesday", "Tell us if it works"))
    assert texts(shop.search(query))[0] == said
    assert shop.search("it") == []
    assert shop.remember(said + "!").id in [hit.id for hit in shop.search(query)]


@pytest.mark.parametrize(
    "code",
    [
        "List<Private> items = load(); then save",
        "fn open(key: PKey<Private>) and more",
        "parse::<Private>() fails",
        "render <Private /> or <Private path={x}> here",
        "```jsx\n<Private>\n``` is the wrapper",
        "Vec<private>::new()",
    ],
)
def test_code_opens_no_private_passage(code):
    assert redact(code) == code
    assert redact(f"{code} <private>a</private> b") == f"{code} [private] b"
    assert redact(f"{code} <Private>my pay") == f"{code} [private]"


@pytest.mark.parametrize("before", ["my pay is", "工资是", "```\nKEY="])
def test_an_unclosed_tag_hides_the_rest_wherever_it_stands(before):
    assert redact(f"{before}<private>90k a year") == f"{before}[private]"


@pytest.mark.parametrize(
    "sentence",
    [
        "the db login is admin / {} on staging",
        "Login: mira@example.com / {}",
        "creds for the staging box are root:{}",
        "the credentials are `admin` / `{}`",
        "my account is mira / {}",
        "数据库账号是 admin / {}，别外传",
        "账密：root/{}",
    ],
)
def test_the_second_half_of_a_login_goes(sentence):
    assert redact(sentence.format(SECRET)) == sentence.format("[redacted]")


@pytest.mark.parametrize(
    "text",
    [
        "the login is email / password",
        "login: src/auth2/views.py",
        "login is localhost:8080",
        "the login is http://example.com/a1b2c3d4",
        "account: 123456789012 / us-east-1",
        "登录是 OAuth / SSO",
    ],
)
def test_other_pairs_stay(text):
    assert redact(text) == text


@pytest.mark.parametrize("name", ["username/password: ", "账号密码："])
def test_a_pair_named_as_a_password_goes(name):
    assert SECRET not in redact(f"{name}admin / {SECRET}")


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("别忘了测试环境要连 VPN", ["测试环境要连 VPN"]),
        ("别忘了把测试跑一下", []),
        ("记住密码的复选框要默认勾选", []),
        ("记住我的名字是小王", ["我的名字是小王"]),
    ],
)
def test_a_need_is_kept_and_an_errand_or_a_label_is_not(text, kept):
    assert [statement.text for statement in find_statements(text)] == kept
