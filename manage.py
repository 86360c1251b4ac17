#!/usr/bin/env python
"""The same commands as `spades-api`, from a checkout."""

from spades_api.cli import main

if __name__ == "__main__":
    main()
