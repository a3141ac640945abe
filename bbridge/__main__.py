"""`python -m bbridge` is the `bbridge` script."""

from bbridge.commands.main import main

if __name__ == "__main__":
    main()
