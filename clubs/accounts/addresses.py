"""Email addresses: one spelling for each mailbox, and the ASCII that SMTP carries.

Python's own codec follows IDNA 2003, which turns straße.example into another domain.
"""

import unicodedata

import idna


def normalised(address: str) -> str:
    """In lower case, with the domain in Unicode. ValueError if no domain can have that name."""
    name, at, domain = address.rpartition("@")
    try:
        domain = idna.decode(idna.encode(domain, uts46=True))
    except idna.IDNAError:
        if not domain.isascii():  # the DNS holds ASCII names that IDNA would not give out
            raise
    domain = domain.lower() if domain.isascii() else domain
    return unicodedata.normalize("NFC", name).lower() + at + domain


def in_ascii(address: str) -> str:
    name, at, domain = address.rpartition("@")
    return name + at + (domain if domain.isascii() else idna.encode(domain, uts46=True).decode())
