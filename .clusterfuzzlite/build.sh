#!/usr/bin/env bash
# Builds the libFuzzer targets into $OUT, for ClusterFuzzLite and OSS-Fuzz. meson itself reads CC,
# CXX, CFLAGS and CXXFLAGS.
set -euo pipefail
: "${OUT:?}" "${LIB_FUZZING_ENGINE:?}"
# The services run a copy of this script, in the top folder.
[[ -f meson.build ]] || cd "$(dirname "$0")/.."
build=${WORK:-$PWD}/build-service

# Afresh, since meson would keep the flags of another sanitizer.
rm -rf "$build"
meson setup "$build" --buildtype=plain -Db_lundef=false -Dtests=false -Dengine=libfuzzer \
   -Dengine_library="$LIB_FUZZING_ENGINE"
ninja -C "$build" engine-programs

longest=$(sed -n 's/^#define GN_MAX_INPUT_SIZE //p' fuzz/engines/protocol.h)
mkdir -p "$OUT"
for program in "$build"/fuzz/engines/fuzz-*; do
   [[ -f $program ]] || continue
   name=${program##*/}
   seeds=corpus/${name#fuzz-}
   [[ -d $seeds ]] || seeds=corpus/cases
   cp "$program" "$OUT"
   zip -qjr - "$seeds" >"$OUT/${name}_seed_corpus.zip"
   printf '[libfuzzer]\nmax_len = %d\nentropic = 0\n' "$longest" >"$OUT/$name.options"
done
