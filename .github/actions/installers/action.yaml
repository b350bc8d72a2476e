name: Installers
description: Puts uv and micromamba, with which frameworks are installed, on PATH.
runs:
  using: composite
  steps:
    - uses: astral-sh/setup-uv@v7
      with:
        enable-cache: false
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
