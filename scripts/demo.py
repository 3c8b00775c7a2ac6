"""Install the explorer into .venv-demo and serve the first sample. Arguments go on to `explorer serve`."""

import os
import subprocess
import sys

from environment import LOCK, ensure

FIRST_SAMPLE = "from explorer.samples import samples; print(samples()[0].name)"


def main() -> None:
    programs = ensure(".venv-demo", "--constraint", LOCK, "--editable", ".")
    sample = subprocess.check_output([programs / "python", "-c", FIRST_SAMPLE], text=True).strip()
    explorer = str(programs / "explorer")
    os.execv(explorer, [explorer, "serve", "--sample", sample, *sys.argv[1:]])


if __name__ == "__main__":
    main()
