"""A self-signed certificate for servers on loopback."""

import subprocess


def self_signed(folder, names="IP:127.0.0.1"):
    """The certificate's file, and its key's."""
    certificate, key = folder / "test.crt", folder / "test.key"
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    files = ["-addext", f"subjectAltName={names}", "-out", certificate, "-keyout", key]
    subprocess.run([*command.split(), *files], check=True, capture_output=True)
    return certificate, key
