def test_the_demo_shows_what_it_claims(cli):
    scenes = cli.json("demo")
    pitfall, chinese, queue, editor, elsewhere, release, unrelated, _ = (
        scene["hits"] for scene in scenes
    )
    assert pitfall[0]["type"] == "message"
    assert "Duplicate payment webhooks" in pitfall[0]["text"]
    assert "5 分钟" in chinese[0]["text"]
    assert "Redis Streams" in queue[0]["text"]
    assert [hit["earlier"] for hit in queue] == [False, True, True]
    assert "Helix" in editor[0]["text"]
    assert elsewhere == []
    assert "pnpm release:prod" in release[0]["text"]
    assert (unrelated, scenes[-2]["text"]) == ([], "")
    constraint = "Never change the public /orders API"
    assert [constraint in scene["text"] for scene in scenes[-3:]] == [False, False, True]


def test_the_demo_fits_two_screens_and_leaves_the_store_alone(cli, tmp_path):
    shown = cli("demo")
    assert "<starkeep-recall>" in shown
    assert len(shown.splitlines()) <= 60
    assert not (tmp_path / "home").exists()
