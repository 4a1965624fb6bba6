"""Opens the command's pages in headless Chromium."""

import html
import json
import pathlib
import re
import shutil
import subprocess
import tempfile
import unittest

MARKUP = '</script><img src=x onerror="document.title=1"><!-- & @DATA@'

needs_browser = unittest.skipUnless(shutil.which("chromium"), "Chromium is not installed")


def seen_in_browser(page, driver):
    """Adds the script `driver` to a page, and returns the JSON that it leaves there between two SEENs."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        file = pathlib.Path(folder, "page.html")
        file.write_text(page.replace("</body>", driver))
        flags = "--headless --no-sandbox --disable-background-networking --virtual-time-budget=5000"
        command = [
            "chromium",
            *flags.split(),
            "--dump-dom",
            f"--user-data-dir={folder}/profile",
            file.as_uri(),
        ]
        dom = subprocess.run(command, capture_output=True, text=True, timeout=200, check=True).stdout
    return json.loads(html.unescape(re.search("SEEN(.*)SEEN", dom)[1]))
