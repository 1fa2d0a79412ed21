"""Starts a step, or the steps' helper, from the very copy of the package that the Snakefile took its digests from."""

import sys

if __name__ == "__main__":
    package_root, *arguments = sys.argv[1:]
    if package_root not in sys.path:
        sys.path.insert(0, package_root)

    from rocanalysis.warm import hand_over, serve_apart

    if (status := hand_over(arguments)) is not None:
        sys.exit(status)

    from rocanalysis.jobs import main, tune_process

    tune_process()
    if arguments[0] != "helper":
        sys.exit(main(arguments))

    from rocanalysis.steps import preparations

    _, cores, *formats = arguments
    serve_apart(main, preparations(formats), ahead=int(cores) > 1)
