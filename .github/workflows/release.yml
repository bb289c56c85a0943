name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  # The installer, the wheel and the SPSS bundles, tried under Wine.
  build:
    runs-on: ubuntu-latest
    container: python:3.11-bookworm
    steps:
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run windows
        env:
          # The reference data belong to others and are not in the repository.
          HULLFIRE_TEST_DATA: none
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist

  # The installer fails unless it can analyse its example. Only this job tries it with Windows's R.
  windows:
    needs: build
    runs-on: windows-latest
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
      - uses: r-lib/actions/setup-r@v2
      - run: exit (Start-Process .\hullfire-setup.exe -ArgumentList /S -Wait -PassThru).ExitCode
      - run: Rscript -e "print(hullfire::fire(mag ~ ., quakes))"
      - run: '& "$env:LOCALAPPDATA\Programs\hullfire\hullfire.cmd" spss install'

  publish:
    needs: windows
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          name: dist
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --title "hullfire $GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
