def test_two_homes_keep_a_project_in_step(cli, tmp_path, monkeypatch):
    folder = tmp_path / "shared"
    memory_id = cli.save("Frost alert at 2 C")
    assert "Sent 1 record" in cli("sync", folder)
    monkeypatch.setenv("STARKEEP_HOME", str(tmp_path / "second"))
    monkeypatch.chdir(tmp_path / "blog")
    assert "--join" in cli.error("sync", folder)
    assert "It has: shop" in cli.error("sync", folder, "--join", "shed")
    assert cli.json("sync", folder, "--join", "shop")["received"] == 1
    assert cli.found("frost") == ["Frost alert at 2 C"]
    cli("edit", memory_id, "Frost alert at 3 C")
    cli("sync", folder)
    monkeypatch.setenv("STARKEEP_HOME", str(tmp_path / "home"))
    cli("--workspace", tmp_path / "shop", "edit", memory_id, "Frost alert at 1 C")
    cli.save("Posts are in Markdown")
    assert "starkeep review" in cli("sync", folder)
    assert cli.json("sync", folder)["workspaces"] == [str(tmp_path / "shop")]
    assert len(cli.json("sync", folder, "--add")["workspaces"]) == 2
    assert len(cli.json("sync", folder, "--stop")["workspaces"]) == 1


def test_a_bad_folder_or_two_choices_get_one_error(cli, tmp_path):
    (tmp_path / "file").touch()
    assert "no folder" in cli.error("sync", tmp_path / "unmounted" / "shared")
    assert "no folder" in cli.error("sync", tmp_path / "file")
    assert "inside" in cli.error("sync", tmp_path / "home" / "shared")
    assert "only one" in cli.error("sync", tmp_path, "--add", "--stop")
    assert "does not sync" in cli.error("sync", tmp_path / "blog", "--stop")


def test_a_file_named_md_gets_markdown_and_filters_apply(cli, tmp_path):
    cli.save("Frost alert at 2 C", "--tag", "weather"), cli.save("Otters float")
    cli("export", "-o", tmp_path / "notes.md", "--tag", "weather", "--since", "2020-01-01")
    page = (tmp_path / "notes.md").read_text("utf-8")
    assert (page.startswith("# Starkeep"), "Frost" in page, "Otters" in page) == (True, True, False)


def test_stats_and_tidy_show_what_uses_the_disk(cli):
    cli.save("Frost alert at 2 C")
    assert sum(cli.json("stats")["disk"].values()) > 0
    assert "Disk" in cli("stats")
    assert cli.json("tidy")["aged_out"] == 0


def test_a_refused_sync_makes_no_folder_and_stopping_says_so(cli, tmp_path):
    cli.save("Frost alert at 2 C")
    cli("sync", tmp_path / "shared")
    assert "already syncs" in cli.error("sync", tmp_path / "typo")
    assert not (tmp_path / "typo").exists()
    assert "Stopped syncing" in cli("sync", tmp_path / "shared", "--stop")


def test_a_tasks_other_side_is_not_shown_as_a_models_proposal(cli, tmp_path, monkeypatch):
    folder, task_id = tmp_path / "shared", cli.json("task", "new", "Billing")["id"]
    for home in ("home", "other"):
        monkeypatch.setenv("STARKEEP_HOME", str(tmp_path / home))
        cli("sync", folder)
        cli("task", "update", task_id, "--next", f"Work at {home}")
    for home in ("other", "home"):
        monkeypatch.setenv("STARKEEP_HOME", str(tmp_path / home))
        cli("sync", folder)
    shown = cli("review")
    assert [text in shown for text in ("Billing", "at home", "at other")] == [True] * 3
    assert "model" not in shown
