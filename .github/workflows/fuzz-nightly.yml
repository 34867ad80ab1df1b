name: Fuzz at night
on:
  schedule:
    - cron: '17 1 * * *'
  workflow_dispatch:
permissions:
  actions: read
  contents: read
jobs:
  fuzz:
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined, memory]
    uses: ./.github/workflows/fuzz.yml
    with:
      mode: batch
      sanitizer: ${{ matrix.sanitizer }}
      seconds: 3600
