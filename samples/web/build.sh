#!/bin/sh
# Usage: build.sh PACKAGE SITE
# Builds the playground in the folder SITE, from fragkit's npm package in the folder PACKAGE.
set -eu

usage="usage: build.sh PACKAGE SITE"
package=$(realpath -e "${1:?$usage}")
site=$(realpath -m "${2:?$usage}")
cd "$(dirname "$0")"

rm -f node_modules/fragkit
npm install --no-package-lock --ignore-scripts --no-audit --no-fund --silent
ln -s "$package" node_modules/fragkit
node build.js "$site"
