# Unpacks Debian's packages of any suite and architecture into a cache folder. It installs nothing,
# and needs no root. Source it. FRAGKIT_DRIVERS names another folder.
# shellcheck shell=bash

cache=$(realpath -m "${FRAGKIT_DRIVERS:-${TMPDIR:-/tmp}/fragkit-drivers}")

# Ends the script with the status that CTest shows as a skip.
skip() {
    echo "skipped: $*"
    exit 77
}

# unpack FOLDER ARCHITECTURE SUITE PACKAGE...
# Fills $cache/FOLDER with the packages and all that they depend on, unless it is there already.
# SUITE is bookworm or bookworm-backports. If a package cannot be had, the script ends as a skip.
unpack() {
    fill_folder fetch_with_dependencies "$@"
}

# As unpack, but without their dependencies.
unpack_alone() {
    fill_folder fetch_alone "$@"
}

# As unpack, but of source packages: each is a folder, as its makers released it.
unpack_sources() {
    fill_folder fetch_sources "$@"
}

fetch_with_dependencies() {
    apt-get -qq -c apt.conf install --download-only --yes --no-install-recommends "$@"
}

fetch_alone() {
    (cd archives && apt-get -qq -c ../apt.conf download "$@")
}

fetch_sources() {
    sed -i 's/^deb /deb-src /' sources.list
    apt-get -qq -c apt.conf update && apt-get -qq -c apt.conf source --download-only "$@" &&
        mkdir files && printf '%s\n' ./*.orig.tar.?z | xargs -n 1 tar -C files -xf
}

# configure_apt ARCHITECTURE SUITE
# Makes the current folder the home of an apt that has nothing installed, with this system's mirror.
configure_apt() {
    local mirror suite keyring=/usr/share/keyrings/debian-archive-keyring.gpg
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' 'Release: bookworm' |
        sed -n 1p)
    [[ $mirror ]] || skip "needs Debian 12, whose mirror has the packages"
    for suite in $(printf '%s\n' bookworm "$2" | uniq); do
        echo "deb [arch=$1 signed-by=$keyring] $mirror $suite main"
    done >sources.list
    mkdir -p archives/partial ../lists/partial
    cat >apt.conf <<END
#clear APT::Architectures;
#clear APT::Update;
APT::Architecture "$1";
APT::Default-Release "$2";
APT::Get::List-Cleanup "false";
APT::Sandbox::User "$(id -un)";
Acquire::Languages "none";
Dir::Cache "$PWD";
Dir::Etc::sourcelist "$PWD/sources.list";
Dir::Etc::sourceparts "/dev/null";
Dir::State::lists "$cache/apt/lists";
Dir::State::status "/dev/null";
END
}

# fill_folder FETCH FOLDER ARCHITECTURE SUITE PACKAGE...
# The folder appears only once it is whole, and scripts that run at the same time take turns.
fill_folder() {
    local fetch=$1 folder=$cache/$2 work=$cache/apt/$2 architecture=$3 suite=$4 package
    shift 4
    mkdir -p "$cache/apt"
    [[ -O $cache ]] || skip "$cache is another user's; name your own folder in FRAGKIT_DRIVERS"
    [[ ! -d $folder ]] || return 0
    command -v apt-get >/dev/null || skip "needs apt-get, to fetch $*"
    (
        flock 9
        [[ ! -d $folder ]] || exit 0
        rm -rf "$work" && mkdir "$work" && cd "$work" || exit
        configure_apt "$architecture" "$suite"
        if ! apt-get -qq -c apt.conf update || ! "$fetch" "$@"; then
            skip "Debian's $suite does not give these for $architecture: $*"
        fi
        for package in archives/*.deb; do [[ ! -e $package ]] || dpkg-deb -x "$package" files || exit; done
        mv files "$folder" && rm -rf "$work"
    ) 9>"$cache/apt/turn.lock" || exit
}
