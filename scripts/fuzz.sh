#!/usr/bin/env bash
# Usage: scripts/fuzz.sh [SECONDS [READER...]]
# Fuzzes each reader of tests/fuzz/inputs/ for a minute with libFuzzer, AddressSanitizer and UBSan. It needs a
# finished build/. What fails is saved in build/fuzz/; mend the fault, and keep the input beside the seeds.
set -euo pipefail
cd "$(dirname "$0")/.."
seconds=${1:-60}
readers=("${@:2}")
((${#readers[@]} > 0)) || readers=(tests/fuzz/inputs/*)

scripts/setup.sh fuzz
# Only the readers, and the arithmetic on what they read, are instrumented. The rest comes from build/.
sources=(tests/fuzz/readers.cpp cost_model/*.cpp cli/npy/{format,elements}.cpp sweeps/grid*.cpp
  tuner/{strategy,selector,features}.cpp tuner/intents/*.cpp tuner/table/{header*,index,table}.cpp
  kernels/kernel.cpp kernels/resize/{axis,geometry,gpu_recipe,unit_shape}.cpp
  kernels/conv_transpose2d/{direct,gemm_col2im,geometry,implicit_gemm/recipe}.cpp db/exchange/{foreign,json_file}.cpp)
flags=(-std=c++20 -O1 -gline-tables-only "-fsanitize=fuzzer,address,undefined" -fno-sanitize-recover=all
  -D_GLIBCXX_ASSERTIONS -DFMT_HEADER_ONLY -Itests -Ituner/include)
# toml++ marks as unreachable what some letters outside ASCII reach, on its way to refusing them.
flags+=(-fno-sanitize=unreachable)
for layer in build/include/*; do flags+=("-I$layer"); done
mkdir -p build/fuzz
objects=()
for source in "${sources[@]}"; do
  objects+=("build/fuzz/${source//\//_}.o")
  ${CMAKE_CXX_COMPILER_LAUNCHER:-} clang++ "${flags[@]}" -c "$source" -o "${objects[-1]}"
done
clang++ "${flags[@]}" "${objects[@]}" build/{sweeps,db,tuner,kernels,cost_model}/libtilesweep_*.a -lz \
  -o build/fuzz/fuzzer

status=0
for reader in "${readers[@]##*/}"; do
  mkdir -p "build/fuzz/$reader"
  echo "Fuzzing $reader"
  # Some readers take a file, which is written for every input.
  TMPDIR=/dev/shm TILESWEEP_FUZZ_READER=$reader build/fuzz/fuzzer -max_total_time="$seconds" -timeout=10 \
    -dict=tests/fuzz/words.dict -verbosity=0 -print_funcs=0 -print_final_stats=1 \
    -artifact_prefix="build/fuzz/$reader-" "build/fuzz/$reader" "tests/fuzz/inputs/$reader" || status=1
done
exit $status
