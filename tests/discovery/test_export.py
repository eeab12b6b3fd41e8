import pytest

from sluicegate.core.errors import ConfigError
from sluicegate.core.model import Tool
from sluicegate.discovery.export import write_tree
from tests.support.catalog import view_of

BEFORE = view_of(Tool("a", "one"), Tool("a", "two"), Tool("b", "one")).files()
AFTER = view_of(Tool("a", "one")).files()


def found(folder):
    return {str(path.relative_to(folder)) for path in folder.rglob("*.ts")}


def test_an_export_removes_its_own_old_files_and_no_others(tmp_path):
    write_tree(tmp_path, BEFORE, prune=True)
    (tmp_path / "mcp_services/a/mine.ts").write_text("export {};")
    write_tree(tmp_path, AFTER, prune=False)
    assert found(tmp_path) > set(BEFORE)
    write_tree(tmp_path, AFTER, prune=True)
    assert found(tmp_path) == {*AFTER, "mcp_services/a/mine.ts"}
    assert not (tmp_path / "mcp_services/b").exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_file_that_an_editor_saved_again_is_still_ours(tmp_path, encoding):
    write_tree(tmp_path, BEFORE, prune=True)
    for name, text in BEFORE.items():
        (tmp_path / name).write_text(text, encoding=encoding, newline="\r\n")
    write_tree(tmp_path, AFTER, prune=True)
    assert found(tmp_path) == set(AFTER)


def test_an_export_overwrites_nobody_elses_file(tmp_path):
    mine = tmp_path / "mcp_services/a/one.ts"
    mine.parent.mkdir(parents=True)
    mine.write_text("// mine")
    with pytest.raises(ConfigError, match=r"one\.ts: not a generated file"):
        write_tree(tmp_path, AFTER, prune=True)
    assert found(tmp_path) == {"mcp_services/a/one.ts"}
    assert mine.read_text() == "// mine"


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(ConfigError, match="out"):
        write_tree(tmp_path / "out", AFTER, prune=True)
