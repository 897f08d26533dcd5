# The Debian and Ubuntu packages that the project needs, and their installer.
# shellcheck disable=SC2034 # the lists are for the scripts that load this

BUILD_PACKAGES=(
	gcc make libc6-dev libelf-dev libiberty-dev libunwind-dev
	libzstd-dev libzydis-dev zlib1g-dev
)

# The same, for the package managers that we name but do not run.
declare -gA BUILD_COMMANDS=(
	[dnf]='dnf install gcc make elfutils-libelf-devel libzstd-devel zlib-devel binutils-devel libunwind-devel zydis-devel'
	[pacman]='pacman -S --needed gcc make libelf zstd zlib binutils libunwind zydis'
	[apk]='apk add gcc make musl-dev linux-headers elfutils-dev zstd-dev zlib-dev binutils-dev'
)

TEST_PACKAGES=(
	bats clang clang-format clang-tidy g++ git jq libcmocka-dev procps
	shellcheck strace zstd
)

# Without one of these, the tests that need it are skipped.
OPTIONAL_PACKAGES=(
	autoconf binutils-gold cabal-install ccache chromium cmake dpkg-dev
	fakeroot faketime firefox-esr fish gcc-multilib gfortran ghc gnat golang-go
	libc6-dev-arm64-cross libcap2-bin libclang-rt-dev
	libgcc-12-dev-arm64-cross lld meson mold musl-tools nasm ninja-build
	pkg-config qemu-user scdoc sqlite3 tmux valgrind yasm zsh
)

as_root() {
	if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# missing_packages PACKAGE...
missing_packages() {
	local package
	for package; do
		[[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
			echo "$package"
	done
}

# available_packages PACKAGE...: those that this release of the system has.
available_packages() {
	apt-cache policy "$@" 2>/dev/null |
		awk '/^[^ ]/ { name = $1 } /Candidate: [^(]/ { sub(/:$/, "", name); print name }'
}

apt_install() {
	echo "Installing $*" >&2
	as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y \
		--no-install-recommends -o Dpkg::Use-Pty=0 -o DPkg::Lock::Timeout=120 \
		-o Dpkg::Options::=--force-unsafe-io "$@" >/dev/null
}

# unpack_packages ARCHITECTURE DIRECTORY PACKAGE...: unpacks another
# architecture's packages, and leaves the system's own state of apt alone.
unpack_packages() (
	work=$(mktemp -d)
	trap 'rm -rf "$work"' EXIT
	options=(-qq -o APT::Architecture="$1" -o APT::Architectures="$1" -o Dir::Cache="$work"
		-o Dir::State::lists="$work" -o Dir::State::status=/dev/null -o APT::Sandbox::User=root)
	cd "$work" && apt-get "${options[@]}" update && apt-get "${options[@]}" download "${@:3}" || exit
	for package in ./*.deb; do
		dpkg-deb -x "$package" root || exit
	done
	# From Debian 13, the loader's usual path is a link that no such package has.
	[[ -e root/lib ]] || ln -s usr/lib root/lib
	mkdir -p "${2%/*}" && mv root "$2"
)

# Installs them with apt, or prints the command for this system's manager.
provide_build_packages() {
	local manager
	command -v apt-get >/dev/null || for manager in "${!BUILD_COMMANDS[@]}"; do
		command -v "$manager" >/dev/null || continue
		echo "If the build lacks something, run as root: ${BUILD_COMMANDS[$manager]}" >&2
		return
	done
	install_packages "${BUILD_PACKAGES[@]}"
}

# install_packages REQUIRED... [-- OPTIONAL...]: installs what is missing. Where
# there is no apt it lists the packages, and leaves the rest to the user.
install_packages() {
	local required=() optional=()
	while (($#)) && [[ $1 != -- ]]; do
		required+=("$1")
		shift
	done
	shift || true

	if ! command -v apt-get >/dev/null; then
		echo "This needs your system's equivalents of: ${required[*]}" >&2
		return 0
	fi
	mapfile -t required < <(missing_packages "${required[@]}")
	mapfile -t optional < <(missing_packages "$@")
	((${#required[@]} + ${#optional[@]})) || return 0

	as_root apt-get update -qq || true
	if ((${#optional[@]})); then
		mapfile -t optional < <(LC_ALL=C available_packages "${optional[@]}")
	fi
	if ((${#optional[@]})) && apt_install "${required[@]}" "${optional[@]}"; then
		return 0
	fi
	((${#required[@]} == 0)) || apt_install "${required[@]}"
}
