#!/usr/bin/env bash
# Copies the explorer's front-end libraries, with their licences, from the npm registry.
set -euo pipefail
vendor_directory="$(cd "$(dirname "$0")/.." && pwd)/src/thes/web/static/vendor"
work_directory=$(mktemp -d)
trap 'rm -rf "$work_directory"' EXIT
npm install --silent --ignore-scripts --prefix "$work_directory" preact@11.3.0 htm@3.1.1
cd "$work_directory/node_modules"

# The Content-Security-Policy forbids an inline import map, so the bare specifier is rewritten.
copy_module() {
    sed -e 's|from"preact"|from"./preact.js"|' -e '/^\/\/# sourceMappingURL/d' "$1" >"$vendor_directory/$2"
}
copy_module preact/dist/preact.mjs preact.js
copy_module preact/hooks/dist/hooks.mjs hooks.js
copy_module htm/dist/htm.mjs htm.js
cp preact/LICENSE "$vendor_directory/LICENSE-preact.txt"
cp htm/LICENSE "$vendor_directory/LICENSE-htm.txt"
