#!/usr/bin/env bash
# only.sh FOLDER PROGRAM...: fills a new folder with links to these programs, to serve as a PATH that lacks the rest.
set -euo pipefail
folder=$1
shift
rm -rf "$folder"
mkdir -p "$folder"
for program; do ln -s "$(command -v "$program")" "$folder/"; done
