#!/bin/bash
# Builds the fuzz targets that need no oracle, with ClusterFuzzLite's compilers and flags. It starts in the tree.
set -eu

if [[ $SANITIZER == memory ]]; then
    echo "objfuzz: MemorySanitizer would raise false alarms, since GMP and Jansson are not built with it" >&2
    exit 1
fi

dir=$WORK/objfuzz
mkdir -p "$dir"
cat >"$dir/build.ninja" <<END
dir = $dir
builddir = $dir
include ninja/rules.ninja
cc = $CC $CFLAGS
cxx = $CXX $CXXFLAGS
fuzzing_engine = $LIB_FUZZING_ENGINE
subninja ninja/clusterfuzzlite.ninja
END

targets=("$dir/fuzz-invariants" "$dir/fuzz-decoder")
ninja -f "$dir/build.ninja" "${targets[@]}"
for target in "${targets[@]##*/}"; do
    cp "$dir/$target" "$OUT/"
    printf '[libfuzzer]\nmax_len = 4096\n' >"$OUT/$target.options"
    zip --quiet - corpus/seeds/* corpus/regressions/*.program >"$OUT/${target}_seed_corpus.zip"
done
