"""Every snippet in the manual is run here, or comes from a file that another test builds and runs."""

import os
import pathlib
import re
import shlex
import subprocess
import tempfile
import unittest

from command import PROGRAM, ROOT, answers

PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md")]
SOURCES = {
    "cpp": "examples/*.cpp",
    "c": "examples/*.c",
    "python": "examples/*.py",
    "cmake": "tests/package/CMakeLists.txt",
}


def blocks(language):
    pattern = r"^```(\w*)\n(.*?)^```"
    found = [block for page in PAGES for block in re.findall(pattern, page.read_text(), re.S | re.M)]
    return [text for kind, text in found if re.fullmatch(language, kind)]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_every_block_is_of_a_kind_that_is_checked(self):
        self.assertEqual(blocks(".*"), blocks("|".join([*SOURCES, "json", "sh"])))

    def test_code_comes_from_the_examples(self):
        for language, files in SOURCES.items():
            examples = " ".join(" ".join(path.read_text().split()) for path in ROOT.glob(files))
            self.assertTrue(blocks(language))
            for block in blocks(language):
                self.assertIn(" ".join(block.split()), examples)

    def test_json_is_answered(self):
        for block in blocks("json"):
            self.assertEqual(answers(block, command="roots" if "expression" in block else "toi")[0], 0, block)

    def test_commands_run_and_scripts_exist(self):
        lines = [shlex.split(line, comments=True) for block in blocks("sh") for line in block.splitlines()]
        with tempfile.TemporaryDirectory() as folder:
            pathlib.Path(folder, "examples").symlink_to(ROOT / "examples")
            pathlib.Path(folder, "build").mkdir()
            pathlib.Path(folder, "build/release").symlink_to(pathlib.Path(PROGRAM).parent)
            for program, *arguments in lines:
                if program in ("osculate", "scripts/run"):
                    done = subprocess.run([PROGRAM, *arguments], cwd=folder, capture_output=True, text=True)
                    finds_faults = arguments[0] == "fuzz"
                    self.assertEqual((done.returncode, done.stderr), (int(finds_faults), ""), arguments)
                elif program.startswith("scripts/"):
                    self.assertTrue(os.access(ROOT / program, os.X_OK), program)

    def test_links_lead_somewhere(self):
        for page in PAGES:
            for target, anchor in re.findall(r"\]\(([^)#: ]*)(?:#([^) ]+))?\)", page.read_text()):
                other = page.parent / target if target else page
                self.assertTrue(other.exists(), f"{page.name}: {target}")
                self.assertTrue(not anchor or anchor in anchors(other), f"{page.name}: {target}#{anchor}")


if __name__ == "__main__":
    unittest.main()
