"""Fails if a linker could exchange code between one of these libraries and a user's program.

usage: symbols.py LIBRARY...
"""

import re
import subprocess
import sys

# A mangled name in the namespace osculate, a name of the C interface, or the Python module's entry.
OURS = re.compile(r"_Z[A-Z]*8osculate|osculate_|OSCULATE_|PyInit_")
INTERNAL = re.compile(r"_Z[A-Z]*8osculate6detail")
RENAMED = re.compile(r".*\.osculate$")
# The compiler's helpers for exceptions and for the sanitizers, which are the same under all flags.
HELPERS = re.compile(r"DW\.ref\.|__clang_call_terminate|_*(odr_)?asan_")


def readelf(library, option):
    text = subprocess.run(["readelf", "--wide", option, library], check=True, capture_output=True, text=True)
    return [line.split() for line in text.stdout.splitlines()]


def definitions(library, table):
    """Each symbol that other files can see, and whether it is an inline function or a template."""
    rows = [row for row in readelf(library, table) if len(row) >= 8 and re.fullmatch(r"\d+:", row[0])]
    return {
        name.split("@")[0]: binding != "GLOBAL" and kind == "FUNC"
        for _, _, _, kind, binding, _, section, name, *_ in rows
        if binding != "LOCAL" and section != "UND"
    }


def leaks(library):
    is_static = library.endswith(".a")
    symbols = definitions(library, "--syms" if is_static else "--dyn-syms")
    if not any(OURS.match(name) for name in symbols):
        sys.exit(f"{library} has no symbol of osculate")
    replaceable = {name for name, is_inline in symbols.items() if is_inline}
    if not is_static:
        # A shared library uses its own copy of a function, unless it asks the loader for one.
        replaceable &= {row[4].split("@")[0] for row in readelf(library, "--relocs") if len(row) > 4}
    return [
        name
        for name in symbols
        if not (RENAMED.match(name) or HELPERS.match(name) or INTERNAL.match(name))
        and (name in replaceable or not OURS.match(name))
    ]


def main(libraries):
    found = {library: leaks(library) for library in libraries}
    for library, names in found.items():
        print(f"{library} shares {len(names)} symbols that it should not", *names[:10], sep="\n  ")
    return not found or any(found.values())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
