def test_the_demo_shows_what_it_claims(cli):
    scenes = cli.json("demo")
    pitfall, chinese, queue, port, editor, elsewhere, release, unrelated = (
        scene["hits"] for scene in scenes
    )
    assert pitfall[0]["type"] == "message"
    assert "Duplicate payment webhooks" in pitfall[0]["text"]
    assert "5 分钟" in chinese[0]["text"]
    assert "Redis Streams" in queue[0]["text"]
    assert [hit["earlier"] for hit in queue] == [False, True, True]
    assert "6432" in port[0]["text"]
    assert "Helix" in editor[0]["text"]
    assert elsewhere == []
    assert "pnpm release:prod" in release[0]["text"]
    assert (unrelated, scenes[-1]["text"]) == ([], "")


def test_the_demo_fits_two_screens_and_leaves_the_store_alone(cli, tmp_path):
    shown = cli("demo")
    assert "<starkeep-recall>" in shown
    assert len(shown.splitlines()) <= 60
    assert not (tmp_path / "home").exists()
