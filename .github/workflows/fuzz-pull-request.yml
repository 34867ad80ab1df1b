name: Fuzz a pull request
on:
  pull_request:
permissions:
  actions: read
  contents: read
concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true
jobs:
  fuzz:
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    uses: ./.github/workflows/fuzz.yml
    with:
      mode: code-change
      sanitizer: ${{ matrix.sanitizer }}
      seconds: 600
