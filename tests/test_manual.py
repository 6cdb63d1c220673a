"""Run the commands in the README, the tutorial and the lexicographer's recipe, and check links."""

import os
import re
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/**/*.md"))]
# The expected output of the documented commands that take no query word.
OUTPUT_PATTERNS = {
    "abbreviations": r"[A-Z]{3,} +[A-Z][a-z]+ .* \d",
    "build": "",
    "subset": "",
    "concordance": r"(?i)per million|energ",
    "compare": r"before-1900 .*after-1950(?s:.*)\d:\d",
    "info": r"(?i)words\s+[\d,]{9}",
    "rnn": r"0\.\d{3}",
    "terms": r"\w+ +(noun|name) +\d",
}


def read_code_blocks(page, language):
    blocks = re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(), re.S)
    return [textwrap.dedent(block) for block in blocks]


def run_command(command, working_directory, **overrides):
    search_path = [overrides.pop("PATH", ""), os.path.dirname(sys.executable), os.environ["PATH"]]
    environment = {**os.environ, "PATH": os.pathsep.join(search_path), **overrides}
    environment.pop("THES_INDEX", None)
    process = subprocess.run(
        command,
        shell=isinstance(command, str),
        cwd=working_directory,
        env=environment,
        capture_output=True,
    )
    assert process.returncode == 0, f"{command}: {process.stderr.decode()}"
    return process.stdout.decode()


@pytest.mark.parametrize("page", ["docs/tutorial.md", "docs/how-to/draft-an-entry.md"])
def test_documented_commands_produce_expected_output(page, sample_index, tmp_path):
    shutil.copytree(sample_index, tmp_path / "thes-index")
    (tmp_path / "data").symlink_to(ROOT / "data")
    # The sample index has no encoder. tests/pipeline/test_encoding.py covers `hybrid`.
    commands = "".join(read_code_blocks(page, "sh")).replace("hybrid", "synonym").splitlines()
    assert len(commands) > 8
    for command in commands:
        output = run_command(command, tmp_path)
        _, subcommand, *arguments = shlex.split(command, comments=True)
        if "-o" in arguments and subcommand != "subset":
            path = tmp_path / arguments[arguments.index("-o") + 1]
            files = list(path.iterdir()) if path.is_dir() else [path]
            assert files and all(file.stat().st_size > 500 for file in files), command
        elif subcommand in OUTPUT_PATTERNS:
            assert re.search(OUTPUT_PATTERNS[subcommand], output), command
        else:
            # The output shows the lemma or other forms of the query word, so compare a prefix.
            assert arguments[0].lower()[:3] in output.lower(), command
            assert len(output.splitlines()) >= 2 and re.search(r"\d", output), command
    for script in read_code_blocks(page, "python"):
        assert re.match(r".+ \d+\.\d+\n", run_command([sys.executable, "-c", script], tmp_path))


def read_heading_anchors(page):
    """Return the anchors that GitHub generates for the headings of `page`."""
    tokens = MarkdownIt().parse(page.read_text())
    return {
        re.sub(r"[^\w -]", "", tokens[index + 1].content.lower()).replace(" ", "-")
        for index, token in enumerate(tokens)
        if token.type == "heading_open"
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_and_anchors_resolve(page):
    for relative_path, anchor in re.findall(r"\]\(([\w./-]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / relative_path if relative_path else page
        assert target.exists(), relative_path
        assert not anchor or anchor in read_heading_anchors(target), f"{relative_path}#{anchor}"


def install_package(source, target_directory):
    """Install thes without dependencies, and return the environment variables that select it."""
    pip_install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation"]
    run_command(
        [*pip_install, "--no-index", "--target", target_directory, source], target_directory.parent
    )
    environment = {"PATH": str(target_directory / "bin"), "PYTHONPATH": str(target_directory)}
    script = "import thes; print(thes.__file__)"
    module_path = run_command([sys.executable, "-c", script], "/", **environment)
    assert module_path.startswith(str(target_directory))
    assert (target_directory / "thes/web/static/index.html").exists()
    return environment


def parse_neighbors(table):
    return set(re.findall(r"^ *\d+  (\S+)", table, re.M))


def test_readme_quick_start_runs_from_wheel(tmp_path):
    run_command([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], ROOT)
    environment = install_package(next(tmp_path.glob("*.whl")), tmp_path / "site-packages")
    shutil.copytree(ROOT / "data", tmp_path / "data")
    setup_command, usage_command = read_code_blocks("README.md", "sh")[0].split("pip install . &&")
    assert "venv" in setup_command
    neighbors = parse_neighbors(run_command(usage_command, tmp_path, **environment))
    expected_neighbors = parse_neighbors(read_code_blocks("README.md", "text")[0])
    # Floating-point rounding differs between processors and can change near-tied parses.
    assert len(neighbors & expected_neighbors) >= 4


def test_git_install_builds_and_queries_index(tmp_path):
    if not shutil.which("git") and not os.environ.get("CI"):
        pytest.skip("requires git")
    repository = tmp_path / "repository"
    shutil.copytree(ROOT / "src", repository / "src")
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    identity = "-c user.name=thes -c user.email=thes@example.org"
    run_command(f"git init -q && git add . && git {identity} commit -qm thes", repository)
    environment = install_package(f"git+{repository.as_uri()}", tmp_path / "site-packages")
    (tmp_path / "a.txt").write_text(
        "The crew sank the old ship. Pirates sank the old boat. We ate figs."
    )
    command = "thes build a.txt --min-count 1 && thes neighbors ship"
    assert "boat" in run_command(command, tmp_path, **environment)
