#!/usr/bin/env bash
# Packages build/, and uses the packages from outside the checkout: sweeps with the command, and builds
# examples/application against the installed library, and against the last commit through FetchContent.
set -euo pipefail
cd "$(dirname "$0")/.."
checkout=$PWD

scripts/setup.sh package
rm -f build/package/*.deb build/package/*.tar.gz
cpack --config build/CPackConfig.cmake

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export TILESWEEP_CACHE_DIR=$scratch/cache

cmake --install "$checkout/build" --prefix installed >/dev/null
mkdir unpacked
tar --extract --file "$checkout"/build/package/*.tar.gz --strip-components 1 --directory unpacked
dpkg-deb --extract "$checkout"/build/package/*.deb deb
names() { find "$1" ! -type d -printf '%f\n' | sort; }
diff <(names installed) <(names unpacked)
diff <(names installed) <(names deb)
if grep -rlF "$checkout" unpacked --include '*.cmake'; then
  echo "These installed files name the checkout." >&2
  exit 1
fi

deb/usr/bin/tilesweep sweep deb/usr/share/tilesweep/grids/quick.toml --device cpu --dry-run
unpacked/bin/tilesweep sweep "$checkout/examples/own_table/grid.toml" --device cpu

# application FOLDER CMAKE_OPTION... builds and runs the example, with what only the tools and tests need hidden.
application() {
  local folder=$1 package hidden=()
  shift
  for package in SQLite3 SQLiteCpp ZLIB CLI11 nlohmann_json tomlplusplus cereal GTest rapidcheck benchmark; do
    hidden+=("-DCMAKE_DISABLE_FIND_PACKAGE_$package=ON")
  done
  cmake -S "$checkout/examples/application" -B "$folder" -G Ninja --no-warn-unused-cli "${hidden[@]}" "$@"
  unpacked/bin/tilesweep emit --output "$folder/table.hpp"
  cmake --build "$folder" --parallel "$(nproc)"
  "$folder/own_table" | tee output
  grep -q 'table: entry for' output
  grep -qx 'the last output is 0.5' output
  "$folder/c_api" | grep -x '0 1 3 4'
}
application found -DCMAKE_PREFIX_PATH="$scratch/unpacked" -DCMAKE_DISABLE_FIND_PACKAGE_fmt=ON
application fetched -DTILESWEEP_GIT_URL="file://$checkout" -DTILESWEEP_GIT_TAG="$(git -C "$checkout" rev-parse HEAD)"
echo "The packages work."
