# Finds and installs system packages. Sourced by the other scripts.
# shellcheck shell=bash

# What each package manager calls the things that we need. "-" is a package that it lacks.
package_names() {
    cat <<'TABLE'
need       apt-get            dnf                   pacman             brew
cc         build-essential    gcc                   gcc                -
pkg-config pkg-config         pkgconf-pkg-config    pkgconf            pkgconf
sdl2       libsdl2-dev        SDL2-devel            sdl2-compat        sdl2
alsa       libasound2-dev     alsa-lib-devel        alsa-lib           -
git        git                git                   git                git
Xvfb       xvfb               xorg-x11-server-Xvfb  xorg-server-xvfb   -
xdotool    xdotool            xdotool               xdotool            -
sdcc       sdcc               sdcc                  sdcc               sdcc
gambatte   libretro-gambatte  libretro-gambatte     libretro-gambatte  -
TABLE
}

is_present() {
    case $1 in
        sdl2) pkg-config --exists sdl2 2>/dev/null ;;
        alsa) [ "$(uname)" != Linux ] || pkg-config --exists alsa 2>/dev/null ;;
        gambatte) compgen -G '/usr/lib*/libretro/gambatte_libretro.so' >/dev/null ||
            compgen -G '/usr/lib/*/libretro/gambatte_libretro.so' >/dev/null ;;
        *) command -v "$1" >/dev/null ;;
    esac
}

package_manager() {
    local manager
    for manager in apt-get dnf pacman brew; do
        command -v "$manager" >/dev/null && echo "$manager" && return
    done
    return 1
}

# package_for MANAGER NEED
package_for() {
    package_names | awk -v manager="$1" -v need="$2" '
        NR == 1 { for (i = 2; i <= NF; i++) if ($i == manager) column = i }
        $1 == need && $column != "-" { print $column }'
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif [ -t 0 ]; then
        sudo "$@"
    else
        sudo --non-interactive "$@"
    fi
}

# install_with MANAGER PACKAGE...
install_with() {
    local manager=$1
    shift
    case $manager in
        apt-get)
            local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o Acquire::http::Timeout=20)
            # Old lists may still serve, so a failed update is not the end.
            as_root "${apt[@]}" update || true
            as_root "${apt[@]}" install --yes --no-install-recommends "$@"
            ;;
        dnf) as_root dnf install --assumeyes "$@" ;;
        pacman) as_root pacman --sync --needed --noconfirm "$@" ;;
        brew) brew install "$@" ;;
    esac
}

# install_missing PURPOSE NEED...: names and installs those that are absent. Fails if any still is.
install_missing() {
    local purpose=$1 need manager packages missing=()
    shift
    for need; do
        is_present "$need" || missing+=("$need")
    done
    [ ${#missing[@]} != 0 ] || return 0

    if manager=$(package_manager); then
        packages=$(for need in "${missing[@]}"; do package_for "$manager" "$need"; done | xargs)
        if [ -n "$packages" ]; then
            echo "Installing with $manager, $purpose: $packages" >&2
            # shellcheck disable=SC2086 # One word for each package.
            install_with "$manager" $packages || true
        fi
    fi
    local status=0
    for need in "${missing[@]}"; do
        is_present "$need" || { echo "Please install $need, $purpose." >&2; status=1; }
    done
    return $status
}

prepare_to_build() {
    if ! command -v cargo >/dev/null; then
        echo "Please install Rust first: https://rustup.rs" >&2
        return 1
    fi
    install_missing "to build Pocketbox" cc pkg-config sdl2 alsa
}
