"""Fail if a test was skipped in every one of these JUnit reports."""

import sys
from xml.etree import ElementTree

skipped: set[str] = set()
ran: set[str] = set()
for report in sys.argv[1:]:
    for case in ElementTree.parse(report).iter("testcase"):
        name = f"{case.get('classname')}::{case.get('name')}"
        (ran if case.find("skipped") is None else skipped).add(name)

if never_run := sorted(skipped - ran):
    sys.exit("Skipped in every run:\n" + "\n".join(never_run))
print(f"Each of the {len(ran)} tests ran at least once.")
