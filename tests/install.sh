#!/usr/bin/env bash
# Installs the last commit with cargo, and unpacks a release archive. Each then runs the demo outside the checkout.
# Run by root, the programs run as nobody. Usage: tests/install.sh ARCHIVE
set -euo pipefail

place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
mkdir "$place/dist" "$place/home"
tar xzf "$1" -C "$place/dist" --strip-components 1
cargo install --locked --git "file://$PWD" --root "$place/cargo" leanwarc

as_user=()
chmod -R a+rX "$place"
if [[ $EUID == 0 ]]; then
  chown nobody "$place/home"
  as_user=(setpriv --reuid nobody --regid "$(id -g nobody)" --clear-groups)
fi
cd "$place/home"
for way in cargo dist; do
  leanwarc=("${as_user[@]}" env -i HOME="$PWD" PATH="$PATH" "$place/$way/bin/leanwarc")
  "${leanwarc[@]}" doctor
  "${leanwarc[@]}" demo -o "$way"
  "${leanwarc[@]}" verify "$way"
done
