#!/usr/bin/env bash
# Usage: scripts/setup.sh GROUP...
# Installs what is missing of these groups of scripts/packages.txt, as root or through sudo.
set -euo pipefail

wanted=$(awk -v groups=" $* " 'NF == 2 && index(groups, " " $1 " ") { print $2 }' "$(dirname "$0")/packages.txt")
if ! command -v apt-get >/dev/null; then
  echo "There is no apt-get here, so these are taken to be installed: ${wanted//$'\n'/ }" >&2
  exit 0
fi

missing=()
for package in $wanted; do
  [[ $(dpkg-query --show --showformat='${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
    missing+=("$package")
done
((${#missing[@]} > 0)) || exit 0

as_root=(env DEBIAN_FRONTEND=noninteractive)
if ((EUID != 0)); then
  if ! command -v sudo >/dev/null; then
    echo "Run this as root, then try again: apt-get install ${missing[*]}" >&2
    exit 1
  fi
  as_root=(sudo "${as_root[@]}")
fi
echo "Installing ${missing[*]}" >&2
"${as_root[@]}" apt-get update -qq
"${as_root[@]}" apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
