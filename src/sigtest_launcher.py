"""The entry point of the ``sigtest`` command, which answers ``--help`` at once.

Importing sigtest imports pandas, to register the accessor, and that takes a second. So the
package's own code is held back until the arguments have been parsed.
"""

import sys
from importlib.util import find_spec, module_from_spec


def main() -> int:
    spec = find_spec("sigtest")
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError("sigtest is not installed.")
    package = sys.modules["sigtest"] = module_from_spec(spec)
    from sigtest import cli

    cli.parse(None)
    spec.loader.exec_module(package)
    return cli.main()
