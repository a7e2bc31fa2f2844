import sys


def main() -> None:
    """The imports are in here, so that Ctrl-C during them prints no traceback."""
    try:
        from fogtable import cli

        cli.main()
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
