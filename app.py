"""Start the app and open it in a browser. `tod-demo serve` takes options."""

from pathlib import Path

from tod_demo import InputError
from tod_demo.web.server import serve

if __name__ == "__main__":
    try:
        serve(data_dir=Path(__file__).parent / "annotations", open_browser=True)
    except InputError as error:
        raise SystemExit(str(error)) from None
