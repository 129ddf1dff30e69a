#!/usr/bin/env bash
# outside.sh LINK PACKAGES: points LINK at a new folder in lit's temporary one. Projects there find those packages,
# and unpack them there and not into the user's cache.
set -euo pipefail
folder=$(mktemp -d)
rm -rf "$1"
ln -s "$folder" "$1"
cp -r "$2" "$folder/feed"
cat >"$folder/nuget.config" <<'XML'
<configuration>
  <config><add key="globalPackagesFolder" value="unpacked" /></config>
  <packageSources><add key="local" value="feed" /></packageSources>
</configuration>
XML
