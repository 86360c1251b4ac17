"""Fail if a test ran in none of these JUnit reports: it was skipped or left out every time."""

import subprocess
import sys
from xml.etree import ElementTree


def collected() -> set[str]:
    """Every test that pytest finds from here, named as a JUnit report names it."""
    command = [sys.executable, "-m", "pytest", "--collect-only", "-q", "-m", ""]
    listing = subprocess.run(command, capture_output=True, text=True)
    if listing.returncode:
        sys.exit(f"The tests could not be listed:\n{listing.stdout}{listing.stderr}")
    names = set()
    for line in listing.stdout.partition("\n\n")[0].splitlines():
        address, bracket, parameters = line.partition("[")
        file, *classes, function = address.split("::")
        owner = ".".join([file.removesuffix(".py").replace("/", "."), *classes])
        names.add(f"{owner}::{function}{bracket}{parameters}")
    return names


known = collected()
ran: set[str] = set()
for report in sys.argv[1:]:
    for case in ElementTree.parse(report).iter("testcase"):
        name = f"{case.get('classname')}::{case.get('name')}"
        known.add(name)
        if case.find("skipped") is None:
            ran.add(name)

if never_run := sorted(known - ran):
    sys.exit("Skipped or left out in every run:\n" + "\n".join(never_run))
print(f"Each of the {len(ran)} tests ran at least once.")
