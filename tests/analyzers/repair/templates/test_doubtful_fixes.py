"""Where the plain fix would change what honest input does, or leave the flaw, it is not offered."""

import pytest

from tests.support.reviewing import scan_files

POSTGRES = {"pom.xml": "<project><artifactId>postgresql</artifactId></project>\n"}


def flask(*lines, imports="sqlite3, subprocess"):
    head = f"import {imports}\nfrom flask import Flask, request\napp = Flask(__name__)\n"
    body = "".join(f"    {line}\n" for line in lines)
    return {"app.py": f'{head}@app.get("/")\ndef view():\n{body}'}


def shell(command, default=""):
    return flask(
        f'value = request.args.get("v"{default})', f'subprocess.run(f"{command}", shell=True)'
    )


def express(body, head=""):
    start = f"{head}\nconst app = require('express')();\n"
    return {"app.js": f"{start}app.post('/', (req, res) => {{\n  {body}\n}});\n"}


def spring(parameter, body):
    return {
        "Shop.java": f"""import java.sql.*;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.web.bind.annotation.*;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.Constructor;

@RestController
public class Shop {{
    private JdbcTemplate jdbc;
    private Connection connection;

    @PostMapping("/")
    public void change({parameter}) throws Exception {{
        {body}
    }}
}}
"""
    }


def alchemy(address, statement):
    return flask(
        'key_id = request.args["k"]',
        f'sqlalchemy.create_engine({address!r}).connect().execute(sqlalchemy.text(f"{statement}"))',
        imports="sqlalchemy",
    )


UPDATE = 'sqlite3.connect("a").execute(f"UPDATE t SET parent = {parent}")'
MYSQL = "const db = require('mysql2').createPool({});"
NO_VALUE, NO_WORD = "which is SQL and not a value", "more than a plain word"
CHILD_PROCESS = "const cp = require('child_process');"
OTHER_SHELL = "is not a POSIX shell"
MIXED, ITEMS = "mixed with markup", "would each have to be escaped"
DECLINED = {
    "NULL as a default": (flask('parent = request.args.get("p", "NULL")', UPDATE), NO_VALUE),
    "NULL as an unpacked default": (
        express("const { p = 'NULL' } = req.query;\n  db.query(`UPDATE t SET p = ${p}`);", MYSQL),
        NO_VALUE,
    ),
    "null as a fallback": (
        express("db.query(`UPDATE t SET p = ${req.body.p || null}`);", MYSQL),
        NO_VALUE,
    ),
    "NULL as an annotated default": (
        spring(
            '@RequestParam(defaultValue = "NULL") String p', 'jdbc.update("UPDATE t SET p = " + p);'
        ),
        NO_VALUE,
    ),
    "a number as text on PostgreSQL": (
        spring("@RequestParam String n", 'jdbc.update("DELETE FROM t WHERE n = " + n);') | POSTGRES,
        "would be bound as text",
    ),
    "an id that SQLAlchemy would cast": (
        alchemy("postgresql+psycopg://", "DELETE FROM t WHERE id = '{key_id}'"),
        "would be bound as text",
    ),
    "an old PHP in a subfolder": (
        {
            "site/composer.json": '{"require": {"php": "^7.4"}}',
            "site/a.php": "<?php\n$db = new mysqli('h');\n"
            "$db->query(\"DELETE FROM t WHERE n = '{$_GET['n']}'\");\n",
        },
        "needs PHP 8.2",
    ),
    "a wildcard as a default": (shell("cat logs/{value}", ', "*.log"'), NO_WORD),
    "the home folder as a default": (shell("du -s {value}", ', "~"'), NO_WORD),
    "an option as a default": (shell("wc {value} notes", ', "-l"'), NO_WORD),
    "an interpreter with a version": (shell("python3.11 -c 'print({value})'"), "runs the input"),
    "a second script": (shell("sed -e s/a/b/ -e s/c/{value}/ notes"), "runs the input"),
    "eval in a branch": (shell("if true; then eval {value}; fi"), "runs the input"),
    "a pipe into a shell": (shell("echo {value} | cat | sh"), "runs what is piped"),
    "a pipe into an interpreter": (shell("echo {value} | python3 -"), "runs what is piped"),
    "PowerShell in a list": (
        flask('subprocess.run(["powershell", "-c", "ls " + request.args["v"]])'),
        OTHER_SHELL,
    ),
    "PowerShell as the executable": (
        flask('subprocess.run("ls " + request.args["v"], shell=True, executable="pwsh")'),
        OTHER_SHELL,
    ),
    "PowerShell as the program": (
        express("cp.spawn('powershell', ['-c', `ls ${req.query.q}`]);", CHILD_PROCESS),
        OTHER_SHELL,
    ),
    "cmd as an option": (
        express("cp.exec(`ls ${req.query.q}`, { shell: 'cmd.exe' });", CHILD_PROCESS),
        OTHER_SHELL,
    ),
    "a list that is given to a shell": (
        flask('subprocess.run(["sh", "-c", "ls a" + request.args["v"]], shell=True)'),
        "only the list's first item",
    ),
    "a format's tuple in a variable": (
        flask('one = (request.args["v"],)', 'subprocess.run("ls a%s" % one, shell=True)'),
        "may be a tuple",
    ),
    "input in the folder of a Java path": (
        spring(
            "@RequestParam String name, @RequestParam String user",
            'java.nio.file.Files.delete(java.nio.file.Paths.get("homes", user).resolve(name));',
        ),
        "both the folder and the name",
    ),
    "rendered Markdown": (
        express(
            "res.send(`<p>${marked.parse(req.body.t)}</p>`);", "const marked = require('marked');"
        ),
        MIXED,
    ),
    "a renderer's object": (
        {"a.php": "<?php\n$p = new Parsedown();\necho '<p>' . $p->text($_POST['t']) . '</p>';\n"},
        MIXED,
    ),
    "items between tags": (
        flask('return "<p>" + "<br>".join(request.args.getlist("t")) + "</p>"'),
        ITEMS,
    ),
    "a field for HTML": (
        flask('return "<div>" + request.form["body_html"] + "</div>"'),
        "meant to hold HTML",
    ),
    "a YAML loader for classes": (
        spring(
            "@RequestBody String text",
            "Yaml yaml = new Yaml(new Constructor());\n        Object job = yaml.load(text);",
        ),
        "may be meant to make objects",
    ),
}
FIXED = {
    "a subfolder that may be left out": (
        flask(
            'shutil.move("upload", os.path.join("inbox", request.form.get("sub", "")))',
            imports="os, shutil",
        ),
        "is_relative_to",
    ),
    "a number as a default": (flask('parent = request.args.get("p", "0")', UPDATE), "parent = ?"),
    "a cast after a named placeholder": (
        alchemy("postgresql://", "DELETE FROM t WHERE id = '{key_id}'::uuid"),
        "id = (:key_id)::uuid",
    ),
    "JDBC on PostgreSQL": (
        spring(
            "@RequestParam String n",
            "Statement statement = connection.createStatement();\n"
            '        statement.executeUpdate("DELETE FROM t WHERE n = " + n);',
        )
        | POSTGRES,
        "setObject(1, n, Types.OTHER)",
    ),
    "an option of a script": (shell("python3 report.py -e x{value}"), '"-e", f"x{value}"]'),
    "the shell's exit code": (
        flask(
            'done = subprocess.run("pdftotext in/" + request.args["f"], shell=True)',
            'return {"installed": done.returncode != 127}',
        ),
        'shlex.quote(request.args["f"]), shell=True',
    ),
    "a quoting function after a space": (
        express(
            "cp.execSync('cat *.log | grep -F -e ' + req.query.q + ' | wc -l');",
            CHILD_PROCESS,
        ),
        "-e ' + shellQuote(req.query.q)",
    ),
    "keys that carry their placeholder's sign": (
        express(
            "db.prepare(`DELETE FROM t WHERE a = :a AND b = '${req.query.q}'`).run({ ':a': 1 });",
            "const sqlite3 = require('sqlite3');\nconst db = new sqlite3.Database('a');",
        ),
        "{ ':a': 1, ':q': String(req.query.q) }",
    ),
    "a YAML loader in a variable": (
        spring(
            "@RequestBody String text",
            "Yaml yaml = new Yaml();\n        Object job = yaml.load(text);",
        ),
        "new Yaml(new SafeConstructor(",
    ),
}


@pytest.mark.parametrize(("files", "reason"), DECLINED.values(), ids=DECLINED)
def test_no_fix_is_offered_and_the_reason_is_given(store, files, reason):
    (finding,) = scan_files(store, files).findings

    assert finding.fix is None
    assert reason in finding.no_fix


@pytest.mark.parametrize(("files", "written"), FIXED.values(), ids=FIXED)
def test_the_fix_that_keeps_the_meaning_is_offered(store, files, written):
    (finding,) = scan_files(store, files).findings

    assert finding.no_fix is None
    assert written in finding.fix.patch


def test_a_shell_escape_with_no_quotes_around_it_is_still_a_flaw(store):
    files = express(
        "cp.execSync('grep -e ' + escaped(req.query.q) + ' log');",
        "const cp = require('child_process');\n"
        "function escaped(text) { return text.replace(/'/g, \"'\\\\''\"); }",
    )

    assert [finding.rule for finding in scan_files(store, files).findings] == ["command-injection"]
