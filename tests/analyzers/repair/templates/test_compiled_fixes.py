"""Programs in Go, Java and C are scanned and fixed, then really compiled and run."""

import subprocess
from pathlib import Path

import pytest

from analyzers.repair.merging import merge_fixes
from tests.support.changes import snapshot_of
from tests.support.programs import require_program
from tests.support.reviewing import scan_files

PROGRAMS = Path(__file__).parent / "compiled"
JARS = [Path("/usr/share/java") / name for name in ("servlet-api.jar", "sqlite-jdbc.jar")]
LONG = "x" * 60
SQL = "x' OR 1=1 --"
# Only a shell that ran this would print the word in one piece.
SHELL = "a.txt; echo SEC''RET"
QUOTED_SHELL = "x' /dev/null; echo SEC''RET; echo '"
CLIMB = "../secret.txt"
MARKUP = "'\"><SECRET>"
ENTITY = '<!DOCTYPE a [<!ENTITY e SYSTEM "secret.txt">]><a>&e;</a>'


def fixed_copy(store, language, folder):
    files = {path.name: path.read_text() for path in (PROGRAMS / language).iterdir()}
    report = scan_files(store, files)
    assert [
        (f.path, f.start_line, f.no_fix) for f in report.findings if not report.fix_for(f)
    ] == []
    merged = merge_fixes([f.fix for f in report.findings if f.fix], snapshot_of(files))
    for name, text in files.items():
        (folder / name).write_bytes(merged.files.get(name, text.encode()))
    (folder / "public").mkdir()
    (folder / "public" / "a.txt").write_text("hello\n")
    (folder / "secret.txt").write_text("SECRET")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_fixed_go_serves_honest_input_and_withstands_attacks(store, tmp_path):
    go = require_program("go")
    fixed_copy(store, "go", tmp_path)
    run(tmp_path, go, "build", "-o", "program", *(path.name for path in tmp_path.glob("*.go")))
    queries = ("concatenated", "struct", "steps", "conditions", "builder", "wrapper", "returned")
    for name in queries:
        statement, values = run(tmp_path, "./program", name, SQL).split(" [")
        assert "'" not in statement, name
        assert statement.count("?") >= values.count(SQL) >= 1, name
    for name, honest, answer, attack in [
        ("download", "a.txt", "hello\n", CLIMB),
        ("load", "x/../a.txt", "", CLIMB),
        ("place", "a.txt", "hello\n", CLIMB),
        ("count", "a.txt", "6 public/a.txt\n", SHELL),
        ("pipe", "hell", "1\n", QUOTED_SHELL),
        ("sequence", "2", "1\n2\n", "-sSECRET"),
        ("greeting", "ann", '<h1 title="ann">ann 16</h1>', MARKUP),
        ("list", "a,b", "<ul><li>a</li><li>b</li></ul>", MARKUP),
    ]:
        assert run(tmp_path, "./program", name, honest) == answer
        assert "SECRET" not in run(tmp_path, "./program", name, attack).replace("&lt;SECRET", "")


def test_fixed_java_serves_honest_input_and_withstands_attacks(store, tmp_path):
    javac = require_program("javac")
    if not all(jar.exists() for jar in JARS):
        pytest.skip("libservlet-api-java and libxerial-sqlite-jdbc-java are not installed")
    fixed_copy(store, "java", tmp_path)
    classes = ":".join([".", *map(str, JARS)])
    run(tmp_path, javac, "-cp", classes, *(path.name for path in tmp_path.glob("*.java")))
    queries = ("resources", "late", "inside", "steps", "prepared", "wrapper")
    cases = [(f"Queries.{name}", "ann", "ann\n", SQL) for name in queries]
    cases += [
        (f"Host.{name}", "a.txt", "hello\n", CLIMB) for name in ("file", "resolved", "joined")
    ]
    cases += [
        ("Host.count", "a.txt", "6 public/a.txt\n", SHELL),
        ("Host.pipe", "hell", "1\n", QUOTED_SHELL),
        ("Host.split", "a.txt", "hello\n", "a.txt secret.txt"),
        ("Host.page", "ann", "<p title='ann'>\n<b>ann</b>6\n", MARKUP),
        ("Host.xml", '<!DOCTYPE a [<!ENTITY e "own">]><a>&e;</a>', "own", ENTITY),
    ]
    pairs = [word for name, honest, _, attack in cases for word in (name, honest, name, attack)]
    printed = run(tmp_path, "java", "-cp", classes, "Main", *pairs).split("\f")
    assert printed[:-1:2] == [answer for _, _, answer, _ in cases]
    assert [each for each in printed[1::2] if "SECRET" in each.replace("&lt;SECRET", "")] == []


def test_fixed_c_serves_honest_input_and_withstands_attacks(store, tmp_path):
    gcc = require_program("gcc")
    if not Path("/usr/include/sqlite3.h").exists():
        pytest.skip("libsqlite3-dev is not installed")
    fixed_copy(store, "c", tmp_path)
    options = ["-Wall", "-Werror", "-fsanitize=address", "-o", "program"]
    run(tmp_path, gcc, *options, "main.c", "label.c", "-lsqlite3")
    for name, honest, answer, attack in [
        ("field", "ann", "ann!\n", LONG),
        ("sized", "ann", "[ann]\n", LONG),
        ("scanned", "sixteen-letters. 3", "sixteen-letters.\n", LONG),
        ("counted", "fifteen-letters", "fifteen-letters\n", "sixteen-letters."),
        ("printed", "5% off", "5% off", "%s%s%s%n"),
        ("said", "5% off", "5% off", "%s%s%s%n"),
        ("executed", "ann", "ann\n", SQL),
        ("prepared", "an", "ann\n", SQL),
        ("count", "a.txt", "6 public/a.txt\n", SHELL),
        ("file", "a.txt", "hello\n", CLIMB),
    ]:
        program = ("env", "ASAN_OPTIONS=detect_leaks=0", "./program", name)
        assert run(tmp_path, *program, honest) == answer
        assert "SECRET" not in run(tmp_path, *program, attack)


def go(body, library="fmt"):
    standard = "".join(f'\t"{path}"\n' for path in sorted(["database/sql", "net/http", library]))
    imports = f'import (\n{standard}\n\t_ "github.com/lib/pq"\n)'
    head = "func serve(db *sql.DB, w http.ResponseWriter, r *http.Request)"
    return {"a.go": f'package a\n\n{imports}\n\n{head} {{\n\tq := r.FormValue("q")\n\t{body}\n}}\n'}


def java(body):
    imports = "import org.springframework.jdbc.core.JdbcTemplate;\nimport javax.persistence.*;\n"
    imports += "import javax.servlet.http.*;\n"
    head = "void serve(JdbcTemplate jdbc, EntityManager em, HttpServletRequest r) throws Exception"
    method = f'  {head} {{\n    String q = r.getParameter("q");\n    {body}\n  }}'
    return {"A.java": f"{imports}class A {{\n{method}\n}}\n"}


def c(body):
    head = "#include <stdio.h>\n#include <string.h>\nint main(int argc, char **argv)"
    return {"a.c": f"{head} {{\n  char buf[8];\n  {body}\n  return 0;\n}}\n"}


@pytest.mark.parametrize(
    ("files", "written"),
    [
        (go("""db.Query("SELECT 1 FROM t WHERE b = '"+q+"' AND a = $1", 7)"""), "$2 AND a = $1"),
        (java("""jdbc.update("DELETE FROM t WHERE a = '" + q + "'");"""), 'a = ?", q);'),
        (
            java(
                """em.createQuery("SELECT u FROM U u WHERE u.a = '" + q + "'").getResultList();"""
            ),
            ':q").setParameter("q", q).getResultList()',
        ),
        (
            c('snprintf(buf, 8, "cat a%s b%s", argv[argc - 1], argv[argc + 1]);\n  system(buf);'),
            "quoted_argc_1, quoted_argc_1_2)",
        ),
        (
            go(
                'name := lib.Trim(q)\n\tscript := "cat a | grep -e "\n'
                '\tscript += name + lib.End + " b"\n\texec.Command("sh", "-c", script).Run()',
                library="os/exec",
            ),
            "shellQuote(name) + lib.End",
        ),
        (c("gets(buf);"), "read_bounded_line(buf, sizeof(buf));"),
    ],
)
def test_a_fix_is_written_for_the_library_in_use(store, files, written):
    (finding,) = scan_files(store, files).findings
    assert written in finding.fix.patch


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        (go('db.Query("SELECT 1 FROM t ORDER BY " + q)'), "a name cannot be bound"),
        (go('fmt.Fprintf(w, "<script>f(%s)</script>", q)'), "in a script"),
        (go('fmt.Fprintf(w, "Hello, %s", q)'), "plain text"),
        (java("Runtime.getRuntime().exec(q);"), "whole command"),
        (java("new java.io.FileReader(q);"), "which folder"),
        (c('fwrite(buf, 1, sprintf(buf, "%s", argv[1]), stdout);'), "is used"),
        (c("char *end = buf + 2;\n  strcpy(end, argv[1]);"), "is not known"),
    ],
)
def test_a_template_says_why_it_declines(store, files, reason):
    findings = scan_files(store, files).findings
    assert findings
    assert all(finding.fix is None for finding in findings)
    assert any(reason in finding.no_fix for finding in findings)
