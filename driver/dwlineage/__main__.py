"""The `dwlineage` command, and `python -m dwlineage`."""

import gc

# Modules and a catalog are millions of objects and no garbage. With these thresholds the youngest
# objects are visited while the processor's cache still holds them, and the rest seldom.
_GC_THRESHOLDS = 1_000, 1_000, 100


def main() -> None:
    gc.set_threshold(*_GC_THRESHOLDS)
    from dwlineage.cli.main import run

    try:
        run()
    finally:
        gc.freeze()  # Python would otherwise collect them all once more as it exits.


if __name__ == "__main__":
    main()
