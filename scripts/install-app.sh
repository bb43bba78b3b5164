#!/bin/sh
# Usage: install-app.sh APP FOLDER
# Unpacks one of the apps of `make apps` as FOLDER, which appears only when it is whole.
set -eu

mkdir -p "$(dirname "$2")"
scratch=$(mktemp -d "$(dirname "$2")/partial.XXXXXX")
trap 'rm -rf "$scratch"' EXIT

need() {
	command -v "$1" >/dev/null && return
	echo "Installing this app needs $1, which is not on PATH. $2" >&2
	exit 1
}

# Installing the packages instead would bring Apache, and start it.
from_debian() {
	need apt-get 'Run this on Debian.'
	(cd "$scratch" && apt-get download -qq "$@")
	for package in "$scratch"/*.deb; do dpkg-deb --extract "$package" "$scratch/app"; done
}

from_conda_forge() {
	need micromamba 'See https://mamba.readthedocs.io for how to get it.'
	micromamba create --quiet --yes --no-deps --prefix "$scratch/app" --channel conda-forge "$@" >/dev/null
}

echo "Unpacking $1 into $2. This happens once." >&2
case $1 in
# Debian links WordPress to its own copies of the three libraries.
wordpress) from_debian wordpress wordpress-theme-twentytwentythree libjs-cropper libjs-underscore php-getid3 ;;
mediawiki) from_debian mediawiki mediawiki-classes ;;
gitea) from_conda_forge gitea==1.25.5 ;;
*)
	echo "install-app.sh does not know the app '$1'." >&2
	exit 2
	;;
esac
mv "$scratch/app" "$2"
