from extractbench import Request, serve

import playa


def extract(path: str, request: Request) -> str:
    untagged = request.known_options(["untagged"]).get("untagged")
    with playa.open(path) as pdf:
        return "\n\n".join(page.extract_text_untagged() if untagged else page.extract_text() for page in pdf.pages)


serve(extract)
