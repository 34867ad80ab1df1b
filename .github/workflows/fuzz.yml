# One run of ClusterFuzzLite. Corpora, builds and crashes are kept as artifacts of the repository.
name: ClusterFuzzLite
on:
  workflow_call:
    inputs:
      mode:
        type: string
        required: true
      sanitizer:
        type: string
        required: true
      seconds:
        type: number
        required: true
jobs:
  run:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c
          github-token: ${{ github.token }}
          sanitizer: ${{ inputs.sanitizer }}
          # A pull request is not blamed for a crash that the night's build has too.
          upload-build: ${{ inputs.mode == 'batch' }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          language: c
          github-token: ${{ github.token }}
          mode: ${{ inputs.mode }}
          sanitizer: ${{ inputs.sanitizer }}
          fuzz-seconds: ${{ inputs.seconds }}
          parallel-fuzzing: true
