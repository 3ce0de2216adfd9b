"""The two commands, tried on a small stand-in project, so that nothing is downloaded."""

import ast
import importlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tomllib
import venv
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, requires
from itertools import chain
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

SCRIPTS = Path(__file__).parents[1] / "scripts"

APP = """
import json, os, sys
print(json.dumps(dict(arguments=sys.argv[1:], directory=os.getcwd(), input=sys.stdin.read(), at=__file__)))
sys.exit(2 if "bad" in sys.argv else 0)
"""

# As rude as a set-up command can be: it prints, and drains standard input.
PIP = """
import os, signal, sys, sysconfig
from pathlib import Path
print("pip speaks", sys.stdin.read())
if "install" in sys.argv:
    with open("pip.log", "a") as log:
        print(*sys.argv[1:], file=log)
    if os.environ.get("PIP_FATE") == "killed":
        os.kill(os.getppid(), signal.SIGKILL)
    if os.environ.get("PIP_FATE"):
        sys.exit(1)
    Path(sysconfig.get_path("purelib"), "app.pth").write_text(f"import sys; sys.path += [{os.getcwd()!a}]")
"""

TOOL = """
import os, sys
def lint_imports_command():
    print("ran", __spec__.name, *sys.argv[1:])
    sys.exit(__spec__.name == os.environ.get("FAILING"))
if __name__ == "__main__":
    lint_imports_command()
"""

NODE = """#!/bin/sh
if [ "$1" = --version ]; then echo "${NODE_STAND_IN_VERSION:-v26.0.0}"; exit; fi
echo "ran ${1##*/}"
[ "${1##*/}" != "$FAILING" ]
"""
NPM = """#!/bin/sh
echo "$1" >> npm.log
[ "$FAILING" != npm ] && /bin/mkdir -p node_modules
"""

# A build backend that needs nothing from the network, for the real pip.
BACKEND = """
import os, zipfile
def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    with zipfile.ZipFile(os.path.join(wheel_directory, "app-1-py3-none-any.whl"), "w") as wheel:
        wheel.writestr("app.pth", f"import sys; sys.path += [{os.getcwd()!a}]")
        wheel.writestr("app-1.dist-info/METADATA", "Metadata-Version: 2.1\\nName: app\\nVersion: 1\\n")
        wheel.writestr("app-1.dist-info/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\n")
        wheel.writestr("app-1.dist-info/RECORD", "")
    return "app-1-py3-none-any.whl"
"""
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'


def write_file(directory, files):
    for name, text in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, encoding="utf-8")


@pytest.fixture
def fresh(tmp_path):
    root = tmp_path / "my clöne"
    shutil.copytree(SCRIPTS, root / "scripts")
    app = {"visualizer/__init__.py": "", "visualizer/__main__.py": APP}
    write_file(root, {"pyproject.toml": PYPROJECT, "constraints.txt": "", "backend.py": BACKEND, **app})
    return root


@pytest.fixture
def checkout(fresh):
    """With a .venv that works but was not set up by the scripts. Its pip and tools are stand-ins."""
    venv.create(fresh / ".venv", symlinks=os.name != "nt")
    site = Path(sysconfig.get_path("purelib", "venv", {"base": fresh / ".venv"}))
    tools = dict.fromkeys(["ruff.py", "mypy.py", "importlinter/cli.py", "pytest.py"], TOOL)
    write_file(site, {"pip.py": PIP, **tools})
    write_file(fresh, {"package.json": (SCRIPTS.parent / "package.json").read_text(), "package-lock.json": "{}"})
    return fresh


@pytest.fixture
def web_tools(tmp_path):
    """A directory for PATH, with stand-ins for node, npm and chromium."""
    if os.name == "nt":
        pytest.skip("The stand-ins are shell scripts.")
    directory = tmp_path / "bin"
    write_file(directory, {"node": NODE, "npm": NPM, "chromium": ""})
    for program in directory.iterdir():
        program.chmod(0o755)
    return directory


def start_script(root, *arguments, script="run.py", **variables):
    # With no PATH there is no apt-get, so the system is left alone.
    environment = os.environ | {"PATH": "", "PYTHONIOENCODING": "utf-8"} | variables
    command = [sys.executable, root / "scripts" / script, *arguments]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(command, cwd=root.parent, env=environment, encoding="utf-8", **pipes)


def wait_for_exit(process):
    output, stderr = process.communicate("1,2\n", timeout=120)
    return subprocess.CompletedProcess(process.args, process.returncode, output, stderr)


def run(root, *arguments, **options):
    return wait_for_exit(start_script(root, *arguments, **options))


def list_installs(root):
    return (root / "pip.log").read_text().splitlines()


def test_a_half_made_venv_is_made_again_and_the_real_pip_installs_the_app(fresh):
    write_file(fresh, {".venv/pyvenv.cfg": ""})
    done = run(fresh, "--json", PIP_NO_INDEX="1")
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["arguments"] == ["--json"]


def test_app_gets_the_callers_arguments_directory_and_streams(checkout):
    done = run(checkout, "two words", "-", "bad")
    seen = json.loads(done.stdout)
    assert (seen["arguments"], seen["input"], done.returncode) == (["two words", "-", "bad"], "1,2\n", 2)
    assert checkout.parent.samefile(seen["directory"])
    assert "pip speaks" in done.stderr


def test_the_callers_directories_do_not_shadow_the_packages(checkout):
    write_file(checkout.parent, dict.fromkeys(["visualizer/__init__.py", "pip.py"], "raise SystemExit(9)"))
    assert run(checkout).returncode == 0


@pytest.mark.parametrize("file_name", ["pyproject.toml", "constraints.txt"])
def test_set_up_is_redone_only_when_the_requirements_change(checkout, file_name):
    run(checkout, "--json")
    assert run(checkout, "--json").stderr == ""
    assert len(list_installs(checkout)) == 1
    write_file(checkout, {file_name: (checkout / file_name).read_text() + "# changed\n"})
    run(checkout, "--json")
    assert len(list_installs(checkout)) == 2


def test_the_constraints_apply_to_the_libraries_and_the_build_backend(checkout):
    run(checkout, "--json")
    assert "--constraint constraints.txt --build-constraint constraints.txt" in list_installs(checkout)[0]


@pytest.mark.parametrize(
    ("platform", "system", "os_name"),
    [("linux", "Linux", "posix"), ("darwin", "Darwin", "posix"), ("win32", "Windows", "nt")],
)
def test_the_constraints_pin_every_transitive_requirement(platform, system, os_name):
    lines = (SCRIPTS.parent / "constraints.txt").read_text().splitlines()
    pins = {canonicalize_name(name): version for name, version in (line.split("==") for line in lines)}
    metadata = tomllib.loads((SCRIPTS.parent / "pyproject.toml").read_text(encoding="utf-8"))
    pending = [*metadata["build-system"]["requires"], *metadata["project"]["dependencies"]]
    pending += chain(*metadata["project"]["optional-dependencies"].values())
    environment = {"sys_platform": platform, "platform_system": system, "os_name": os_name}
    visited = set()
    while pending:
        requirement = Requirement(pending.pop())
        name = canonicalize_name(requirement.name)
        if requirement.marker and not requirement.marker.evaluate(environment):
            continue
        assert pins[name] in requirement.specifier, requirement
        if name not in visited:
            visited.add(name)
            with suppress(PackageNotFoundError):  # only another platform installs it
                pending += requires(name) or []


def test_a_venv_of_an_older_python_is_rebuilt(checkout):
    site = Path(sysconfig.get_path("purelib", "venv", {"base": checkout / ".venv"}))
    write_file(site, {"old.pth": "import sys; sys.version_info = (3, 14, 0)"})
    done = run(checkout, "--json", PIP_NO_INDEX="1")
    assert done.returncode == 0, done.stderr
    assert not (site / "old.pth").exists()


def test_only_the_test_command_installs_the_test_extra(checkout):
    for script in ("run.py", "test.py", "run.py", "test.py"):
        run(checkout, script=script)
    assert [line.split()[-1] for line in list_installs(checkout)] == [".", ".[test]"]


def test_several_at_once_set_up_once(checkout):
    processes = [start_script(checkout) for _ in range(3)]
    assert [wait_for_exit(process).returncode for process in processes] == [0, 0, 0]
    assert len(list_installs(checkout)) == 1


def test_a_moved_checkout_runs_its_own_code(checkout):
    run(checkout)
    moved = checkout.rename(checkout.with_name("moved"))
    assert (moved / "visualizer" / "__main__.py").samefile(json.loads(run(moved).stdout)["at"])


def test_a_failed_install_is_explained_and_tried_again(checkout):
    failed = run(checkout, PIP_FATE="offline")
    assert (failed.returncode, failed.stdout) == (1, "")
    assert failed.stderr.endswith("run this again.\n")
    assert run(checkout).returncode == 0
    assert list_installs(checkout)[0] == list_installs(checkout)[1]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGKILL.")
def test_after_a_killed_set_up_every_library_is_copied_again(checkout):
    assert run(checkout, PIP_FATE="killed").returncode < 0
    assert run(checkout).returncode == 0
    assert ["--ignore-installed" in line for line in list_installs(checkout)] == [False, True]


def test_a_checkout_that_cannot_be_written_gets_a_sentence(checkout):
    write_file(checkout, {"build": "a file where the lock's directory belongs"})
    assert run(checkout).stderr.startswith("Set-up stopped")


@pytest.mark.parametrize("module", ["environment", "run", "test"])
def test_old_python_gets_the_required_version(module):
    ast.parse((SCRIPTS / f"{module}.py").read_text(encoding="utf-8"), feature_version=(3, 7))
    code = f"import sys; sys.version_info = (3, 14, 0); import {module}"
    done = subprocess.run([sys.executable, "-c", code], cwd=SCRIPTS, capture_output=True, text=True)
    assert done.stderr.startswith("Cluster Steps needs Python 3.15 or later")


def test_every_check_runs_in_order_and_pytest_gets_the_arguments(checkout, web_tools):
    done = run(checkout, "-k", "moons", script="test.py", PATH=str(web_tools))
    ran = [line.split()[1:] for line in done.stdout.splitlines() if line.startswith("ran ")]
    assert ran[:5] == [["biome"], ["tsc"], ["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]]
    assert [command[0] for command in ran[5:]] == ["importlinter.cli", "pytest"]
    assert (ran[-1][-2:], done.returncode) == (["-k", "moons"], 0)


@pytest.mark.parametrize("check", ["mypy", "tsc"])
def test_one_failing_check_fails_the_command_and_the_rest_still_run(checkout, web_tools, check):
    done = run(checkout, script="test.py", FAILING=check, PATH=str(web_tools))
    assert done.returncode == 1
    assert done.stderr.endswith(f"Failed: {check}.\n")
    assert "ran pytest" in done.stdout


def test_missing_node_and_chromium_are_named_and_the_python_checks_still_run(checkout):
    done = run(checkout, script="test.py", CLUSTER_STEPS_CHROMIUM="")
    assert done.returncode == 1
    assert "need Node.js 26 or later, and there is no node on PATH" in done.stderr
    assert "set CLUSTER_STEPS_CHROMIUM" in done.stderr
    assert "ran pytest" in done.stdout


def test_old_node_is_reported_with_its_version(checkout, web_tools):
    done = run(checkout, script="test.py", PATH=str(web_tools), NODE_STAND_IN_VERSION="v24.1.0")
    assert done.returncode == 1
    assert "is version v24.1.0" in done.stderr


def test_npm_runs_again_only_after_a_failure_or_a_changed_lock_file(checkout, web_tools):
    def count_npm_runs(**variables):
        run(checkout, script="test.py", PATH=str(web_tools), **variables)
        return len((checkout / "npm.log").read_text().splitlines())

    assert [count_npm_runs(FAILING="npm"), count_npm_runs(), count_npm_runs()] == [1, 2, 2]
    write_file(checkout, {"package-lock.json": "{ }"})
    assert count_npm_runs() == 3


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux needs system packages.")
class TestSystemPackages:
    @pytest.fixture
    def packages(self, monkeypatch, tmp_path):
        """The module, on a system that lacks one library and whose only programs are in `tmp_path`."""
        monkeypatch.syspath_prepend(SCRIPTS)
        module = importlib.import_module("system_packages")
        monkeypatch.setattr(module, "QT_LIBRARIES", {"libc.so.6": "libc6", "libabsent.so.1": "libabsent1"})
        monkeypatch.setattr(module, "FONTS", tmp_path)
        monkeypatch.setenv("PATH", str(tmp_path))
        return module

    def add_programs(self, directory, *names, status=0):
        for name in names:
            write_file(directory, {name: f'#!/bin/sh\necho "ran {name} $*"\nexit {status}\n'})
            (directory / name).chmod(0o755)

    @pytest.mark.parametrize(("user", "program"), [(0, "apt-get"), (1000, "sudo apt-get")])
    def test_only_what_is_missing_is_installed_after_saying_so(
        self, packages, tmp_path, monkeypatch, capfd, user, program
    ):
        self.add_programs(tmp_path, "apt-get", "sudo")
        monkeypatch.setattr(os, "geteuid", lambda: user)
        assert packages.ensure_qt_libraries()
        output, stderr = capfd.readouterr()
        first, *_, last = stderr.splitlines()
        assert first == f"Installing system packages with {program}: libabsent1 fonts-dejavu-core"
        assert last.startswith(f"ran {program} ")
        assert last.endswith("--no-install-recommends libabsent1 fonts-dejavu-core")
        assert output == ""

    @pytest.mark.parametrize("programs", [(), ("apt-get",), ("apt-get", "sudo")])
    def test_what_cannot_be_installed_is_named(self, packages, tmp_path, monkeypatch, capfd, programs):
        self.add_programs(tmp_path, *programs, status=1)
        monkeypatch.setattr(os, "geteuid", lambda: 1000)
        assert not packages.ensure_qt_libraries()
        assert "could not be installed: libabsent.so.1, a font" in capfd.readouterr().err

    def test_chromium_is_installed_only_when_no_browser_is_found(self, packages, tmp_path, monkeypatch, capfd):
        self.add_programs(tmp_path, "apt-get", "sudo")
        monkeypatch.delenv("CLUSTER_STEPS_CHROMIUM", raising=False)
        packages.ensure_chromium()
        assert capfd.readouterr().err.endswith("--no-install-recommends chromium\n")
        self.add_programs(tmp_path, "google-chrome")
        packages.ensure_chromium()
        assert capfd.readouterr().err == ""

    def test_json_does_without_display_libraries_and_the_window_asks_again(self, checkout):
        with (checkout / "scripts" / "system_packages.py").open("a") as module:
            module.write("QT_LIBRARIES['libabsent.so.1'] = 'libabsent1'\n")
        assert run(checkout, "--json").returncode == 0
        assert run(checkout, "--json").stderr == ""
        assert "libabsent1" in run(checkout).stderr

    def test_a_python_without_venv_names_its_package(self, fresh):
        write_file(fresh.parent, {"site/sitecustomize.py": "import sys; sys.modules['ensurepip'] = None"})
        done = run(fresh, PYTHONPATH=str(fresh.parent / "site"))
        assert done.returncode == 1
        assert f"Install python3.{sys.version_info.minor}-venv" in done.stderr
