"""What the tab's routes give, and to whom. `make browser` checks the page itself."""

import httpx

from tests.dsh.core_host import until
from tests.dsh.web_host import install_python, web


def test_only_the_owner_sees_that_python_is_missing_and_a_retry_finds_it(tmp_path):
    with web(tmp_path) as login:
        tab = httpx.URL(login).join("/starkeep/")
        with httpx.Client(base_url=tab, trust_env=False, timeout=None) as browser:
            assert browser.get("").status_code == browser.get("state").status_code == 401
            browser.get(login)
            foreign = {"Origin": "http://other.invalid"}
            assert browser.post("retry", headers=foreign).status_code == 403
            assert "script-src 'self'" in browser.get("").headers["content-security-policy"]
            assert browser.get("go-on").status_code == browser.get("core.js").status_code == 404
            until(lambda: browser.get("state").json()["core"].get("code") == "no_python")

            install_python(tmp_path)
            assert browser.post("retry").is_success
            until(lambda: browser.get("state").json()["core"] == {"state": "ready"})
