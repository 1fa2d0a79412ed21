"""Starts a step from the very copy of the package that the Snakefile took its digests from."""

import sys

if __name__ == "__main__":
    package_root, *arguments = sys.argv[1:]
    if package_root not in sys.path:
        sys.path.insert(0, package_root)

    from rocanalysis.warm import hand_over

    status = hand_over(arguments)
    if status is None:
        from rocanalysis.jobs import main, tune_process

        tune_process()
        status = main(arguments)
    sys.exit(status)
