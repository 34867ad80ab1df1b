name: Prune the corpus
on:
  schedule:
    - cron: '17 5 * * *'
  workflow_dispatch:
permissions:
  actions: read
  contents: read
jobs:
  prune:
    uses: ./.github/workflows/fuzz.yml
    with:
      mode: prune
      sanitizer: address
      seconds: 600
  # From this report, a pull request's run learns which targets its change reaches.
  coverage:
    needs: prune
    uses: ./.github/workflows/fuzz.yml
    with:
      mode: coverage
      sanitizer: coverage
      seconds: 600
