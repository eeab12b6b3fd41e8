"""`fs`, as scripts use it."""

import pytest

from sluicegate.core.errors import Code

SECRET = "await crm.query({ object: 'secrets' })"


async def test_files_outlast_an_execution_and_are_private_to_a_principal(bench):
    await bench.result("await fs.writeFile('/workspace/notes/a.txt', '查\\n');")
    read = "await fs.readFile('./workspace/notes/a.txt', 'utf-8')"
    assert await bench.result(read) == "查\n"
    assert await bench.stranger().result("await fs.readdir('/workspace')") == []
    assert (await bench.stranger().error(read)).code is Code.NOT_FOUND


@pytest.mark.parametrize(
    "start",
    [
        "import * as files from 'node:fs/promises';",
        "import files from 'fs/promises';",
        "import { promises as files } from 'fs';",
        "const files = require('node:fs').promises;",
    ],
)
async def test_fs_is_a_module_too(bench, start):
    assert await bench.result(f"{start} await files.mkdir('a'); files.readdir('.')") == ["a"]


async def test_the_functions_behave_as_under_node(bench):
    code = """
        await fs.mkdir("d/e", { recursive: true });
        await fs.writeFile("d/bytes", new Uint8Array([0, 255, 128]));
        await fs.writeFile("t", "one two");
        await fs.truncate("t", 4);
        await fs.writeFile("t", "three", { flag: "a" });
        await fs.rename("t", "d/e/t");
        await fs.rm("nothing", { force: true });
        const stat = await fs.stat("d/e/t");
        const code = (promise) => promise.then(() => "ok", (error) => error.code);
        return [
          await fs.readFile("d/e/t"), stat.size, stat.isFile(), stat.mtime > 0,
          await fs.readFile("d/bytes", "base64"), [...await fs.readFile("d/bytes", null)],
          await fs.readdir("d", { recursive: true }),
          (await fs.readdir("d", { withFileTypes: true })).map((entry) => entry.isDirectory()),
          await code(fs.access("t")), await code(fs.readFile("d")), await code(fs.rm("d")),
          await code(fs.writeFile("d/bytes/x", "")), await code(fs.readFile("/elsewhere")),
          await code(fs.rm("d", { recursive: true })), await fs.readdir("/workspace"),
        ];"""
    assert await bench.result(code) == [
        *("one three", 9, True, True, "AP+A", [0, 255, 128], ["bytes", "e", "e/t"], [False, True]),
        *("ENOENT", "EISDIR", "EISDIR", "ENOTDIR", "EACCES", "ok", []),
    ]


async def test_mistakes_say_what_to_do(bench):
    assert "await fs.readFile" in (await bench.error("fs.readFileSync('a')")).message
    assert "JSON.stringify" in (await bench.error("await fs.writeFile('a', {})")).message


async def test_appends_that_are_not_awaited_land_in_order(bench):
    await bench.result("for (let n = 0; n < 100; n++) fs.appendFile('a', `${n},`);")
    assert await bench.result("fs.readFile('a')") == "".join(f"{n}," for n in range(100))


async def test_a_full_workspace_names_the_quota_and_keeps_the_file(tight):
    error = await tight.error(
        "await fs.writeFile('a', 'kept'); await fs.writeFile('a', 'x'.repeat(2 ** 20 + 1));"
    )
    assert error.code is Code.LIMIT_EXCEEDED
    assert "workspace.quota_mb" in error.message
    assert await tight.result("fs.readFile('a')") == "kept"


async def test_each_use_is_on_record_without_content_or_pii(bench):
    await bench.run("await fs.writeFile('for ada@example.com', 'canary'); await fs.stat('b');")
    used = bench.events("workspace.used")
    assert [(use["operation"], use.get("bytes")) for use in used] == [
        ("writeFile", 6),
        ("stat", None),
    ]
    assert "canary" not in str(used)
    assert "ada@" not in str(used)
    assert [failed["error"] for failed in bench.events("workspace.failed")] == ["ENOENT"]


@pytest.mark.parametrize("read", ["readFile('b')", "stat('b')", "readdir('.')"])
async def test_labels_follow_a_file_into_the_next_execution(bench, read):
    await bench.result(f"await fs.writeFile('a', JSON.stringify({SECRET}));")
    await bench.result("await fs.rename('a', 'b'); await fs.writeFile('clean', '');")
    await bench.result("await fs.readFile('clean'); await mail.send();")
    error = await bench.error(f"await fs.{read}; await mail.send();")
    assert error.code is Code.POLICY_DENIED
    assert "confidential" in error.message


async def test_the_command_lists_gets_and_removes(bench, tmp_path):
    await bench.result("await fs.writeFile('out/a.csv', 'id\\n查\\n');")
    site, who = bench.site, f"--as={bench.who.id}"
    listed = site.json("workspace", "ls", who)
    assert [(row["path"], row["size"]) for row in listed] == [
        ("/workspace/out", 0),
        ("/workspace/out/a.csv", 7),
    ]
    assert site.cli("workspace", "get", "out/a.csv", who).stdout == "id\n查\n"
    assert site.cli("workspace", "rm", "-r", "out", who).returncode == 0
    missing = site.cli("workspace", "get", "out/a.csv", "-o", tmp_path / "a.csv", who)
    assert (missing.returncode, "no such file" in missing.stderr) == (1, True)
    assert not (tmp_path / "a.csv").exists()
