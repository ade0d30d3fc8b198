#!/usr/bin/env python
from evaluation.site.cli import main

if __name__ == "__main__":
    main()
