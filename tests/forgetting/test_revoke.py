import pytest

from starkeep import StarkeepError
from tests.tools.support import done, message_id, refused, say

SAID = "The ledger keeps whole cents. We ship on Fridays."


def test_revoking_quarantines_what_cites_it_and_fences_only_who_saw_it(shop, blog):
    speaker, witness, idle = (shop.session(name) for name in ("speaker", "witness", "idle"))
    say(idle, "hello")
    say(blog.session("far"), "hello")
    say(speaker, SAID)
    citing = {
        done(speaker, "save", quote="We ship on Fridays")["id"],
        done(speaker, "save", text="No floats", quote="whole cents")["id"],
    }
    done(witness, "search", query="ship Fridays")
    speaker.fork("fork")
    revoked = shop.revoke(message_id(speaker, "ledger"))
    assert set(revoked.quarantined) == citing
    assert set(revoked.fenced) == {"speaker", "witness", "fork"}
    assert refused(speaker, "search", query="ledger") == "clean_handoff_required"
    assert done(speaker.hand_off(), "search", query="ledger Fridays floats")["hits"] == []
    for record_id in (*citing, revoked.id):
        with pytest.raises(StarkeepError, match="cannot be restored"):
            shop.unforget(record_id)
