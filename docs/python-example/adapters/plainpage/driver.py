from extractbench import serve

import plainpage

serve(lambda path, request: plainpage.extract(path))
