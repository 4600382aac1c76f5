"""The examples in docs/integrations.md."""

import doctest
import re
import shlex
import subprocess

import pytest


@pytest.fixture
def page(root):
    return root / "docs/integrations.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)\n```", page.read_text(), re.DOTALL | re.MULTILINE)


def test_python(page):
    results = doctest.testfile(str(page), module_relative=False)
    assert results.attempted > 0
    assert results.failed == 0


def test_cpp_is_quoted_from_the_example(page, root):
    (quoted,) = blocks(page, "cpp")
    assert quoted in (root / "integrations/executorch/example/compare_kernels.cpp").read_text()


def test_timing_commands(page, root):
    commands = [shlex.split(line) for line in blocks(page, "sh")[-1].splitlines()]
    for command in [*commands, [*commands[0][:2], "executorch"]]:
        run = subprocess.run(
            [*command, "--cases=24", "--most=1000"], cwd=root, stdout=subprocess.PIPE, text=True, check=True
        )
        assert "geometric mean" in run.stdout
