from extractbench import Request, serve

from mineru.parser import parse


def extract(path: str, request: Request) -> str:
    mode = "ocr" if request.force_ocr else "auto" if request.ocr else "txt"
    result = parse(path, tier=request.options["tier"], ocr_mode=mode)
    return str(result.markdown(image_renderer=lambda block: ""))  # or images come as base64


if __name__ == "__main__":  # its worker processes import this file
    serve(extract)
