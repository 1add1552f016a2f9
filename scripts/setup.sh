# shellcheck shell=bash
# Sourced by the other scripts. Each `need_` function installs what is missing, and says so first.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
target=${CARGO_TARGET_DIR:-$PWD/target}
tools=$target/tools
export PATH=$tools/node/bin:$PATH:${CARGO_HOME:-$HOME/.cargo}/bin

RUST_VERSION=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
OLDEST_NODE=20.19
NODE_DOWNLOADS=https://nodejs.org/dist/latest-v22.x
RUFF_VERSION=0.17.8
ACTIONLINT_VERSION=1.7.12
CARGO_DENY_VERSION=0.19.0
NTFY_VERSION=2.21.0
IROH_RELAY_VERSION=1.4.1
PIPER_VERSION=1.8.0

say() { printf '\n==> %s\n' "$*" >&2; }

die() {
  printf '%s\n' "$*" >&2
  exit 1
}

has() { command -v "$1" >/dev/null; }

is_at_least() { [[ -n $1 ]] && printf '%s\n' "$2" "$1" | sort --check=quiet --version-sort; }

download() { curl --proto '=https' --fail --silent --show-error --location --retry 3 "$@"; }

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif has sudo; then
    sudo "$@"
  else
    die "There is no sudo here. Run this as root, then try again: $*"
  fi
}

need_packages() {
  if ! has apt-get; then
    say "This system has no apt-get. Going on, as if it had its own versions of: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null) =~ (^|$'\n')installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  say "Installing Debian packages: ${missing[*]}"
  # One unreachable third-party source fails the update, though Debian's own lists are fine.
  as_root apt-get update -qq || say "Some package lists could not be updated. Trying with those at hand"
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-install-recommends -o DPkg::Lock::Timeout=300 "${missing[@]}"
}

need_rust() {
  need_packages build-essential pkg-config
  is_at_least "$(rustc --version 2>/dev/null | cut -d' ' -f2)" "$RUST_VERSION" && return
  if ! has rustup; then
    need_packages curl ca-certificates
    say "Installing rustup from https://sh.rustup.rs, leaving your shell's profile as it is"
    download https://sh.rustup.rs | RUSTUP_INIT_SKIP_PATH_CHECK=yes sh -s -- -y --no-modify-path --default-toolchain none
  fi
  if ! rustup run "$RUST_VERSION" rustc --version >/dev/null 2>&1; then
    say "Installing Rust $RUST_VERSION"
    rustup toolchain install "$RUST_VERSION" --profile minimal
  fi
  # Ahead of an older Rust from the system's packages.
  PATH=$(dirname "$(rustup which --toolchain "$RUST_VERSION" cargo)"):$PATH
  export RUSTUP_TOOLCHAIN=$RUST_VERSION
}

need_rust_tools() {
  cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1 && return
  say "Installing clippy and rustfmt"
  rustup component add clippy rustfmt
}

need_rust_target() {
  [[ -d $(rustc --print target-libdir --target "$1") ]] && return
  say "Installing Rust's standard library for $1"
  rustup target add "$1"
}

# Debian 12 has Node 18, which is too old for Vite.
need_node() {
  has npm && is_at_least "$(node --version 2>/dev/null | tr -d v)" "$OLDEST_NODE" && return
  local platform checksum
  case $(uname -sm) in
    'Linux x86_64') platform=linux-x64 ;;
    'Linux aarch64') platform=linux-arm64 ;;
    *) die "Install Node.js $OLDEST_NODE or newer, then try again." ;;
  esac
  need_packages curl ca-certificates
  say "Installing Node.js from $NODE_DOWNLOADS into $tools/node"
  checksum=$(download "$NODE_DOWNLOADS/SHASUMS256.txt" | grep -- "-$platform.tar.gz$")
  rm -rf "$tools/node"
  mkdir -p "$tools/node"
  (
    cd "$tools" || exit
    archive=${checksum##* }
    download --output "$archive" "$NODE_DOWNLOADS/$archive"
    sha256sum --check --quiet <<<"$checksum"
    tar --extract --file "$archive" --directory node --strip-components 1 --no-same-owner
    rm "$archive"
  )
  hash -r
}

need_node_modules() {
  need_node
  [[ $1/node_modules/.package-lock.json -nt $1/package-lock.json ]] && return
  say "Installing the npm packages of $1/"
  npm --prefix "$1" ci --ignore-scripts --no-audit --no-fund
}

need_ruff() {
  [[ $("$tools/python/bin/ruff" --version 2>/dev/null) == "ruff $RUFF_VERSION" ]] && return
  python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
  say "Installing ruff $RUFF_VERSION into $tools/python"
  python3 -m venv --clear "$tools/python"
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check "ruff==$RUFF_VERSION"
}

# Puts one version of a program on the PATH: conda-forge's build where there is micromamba, or else its makers' own.
need_program() {
  local name=$1 version=$2 archive=$3
  local folder=$tools/$name-$version
  PATH=$folder/bin:$PATH
  [[ -x $folder/bin/$name || $("$name" --version 2>/dev/null) == *"$version"* ]] && return
  say "Installing $name $version into $folder"
  rm -rf "$folder"
  if has micromamba; then
    micromamba create --quiet --yes --prefix "$folder" --channel conda-forge "$name=$version"
  else
    [[ $(uname) == Linux ]] || die "Install $name $version, then try again."
    need_packages curl ca-certificates
    mkdir -p "$folder/bin"
    download "$archive" | tar --extract --gzip --directory "$folder/bin" --no-anchored --transform 's|.*/||' "$name"
  fi
  hash -r
}

processor_for_go() { uname -m | sed 's/x86_64/amd64/; s/aarch64/arm64/'; }

need_actionlint() {
  local version=$ACTIONLINT_VERSION
  need_program actionlint "$version" \
    "https://github.com/rhysd/actionlint/releases/download/v$version/actionlint_${version}_linux_$(processor_for_go).tar.gz"
}

need_cargo_deny() {
  local version=$CARGO_DENY_VERSION releases=https://github.com/EmbarkStudios/cargo-deny/releases/download
  need_program cargo-deny "$version" "$releases/$version/cargo-deny-$version-$(uname -m)-unknown-linux-musl.tar.gz"
}

need_interface() {
  need_node_modules ui
  local page=ui/dist/index.html
  # Building it again unchanged would make cargo compile the app again.
  [[ -e $page && -z $(find ui locales -mindepth 1 \( -name node_modules -o -name dist \) -prune -o -newer $page -print) ]] && return
  say "Building the interface"
  npm --prefix ui run --silent build
}

# All that compiling the app takes. The interface is built into the binary, so it comes first.
need_app_sources() {
  need_rust
  need_packages libwebkit2gtk-4.1-dev libasound2-dev libayatana-appindicator3-1
  need_interface
}

# dunstctl runs busctl, which is in systemd.
need_test_desktop() {
  need_packages webkit2gtk-driver xvfb openbox wmctrl dbus dunst tmux xterm imagemagick fonts-dejavu-core git procps \
    gnome-keyring x11-utils xdotool libglib2.0-bin fonts-wqy-microhei systemd
  need_node_modules tests
}

need_test_phone() {
  need_packages chromium openssl zbar-tools
  local version=$NTFY_VERSION releases=https://github.com/binwiederhier/ntfy/releases/download
  need_program ntfy "$version" "$releases/v$version/ntfy_${version}_linux_$(processor_for_go).tar.gz"
}

need_test_network() {
  need_packages iproute2 socat util-linux
  local folder=$tools/iroh-relay-$IROH_RELAY_VERSION
  PATH=$folder/bin:$PATH
  [[ -x $folder/bin/iroh-relay ]] && return
  say "Building iroh-relay $IROH_RELAY_VERSION into $folder"
  env -u CARGO_TARGET_DIR CARGO_PROFILE_DEV_DEBUG=false \
    cargo install iroh-relay --version "=$IROH_RELAY_VERSION" --features server --debug --locked --root "$folder"
}

# Needs a debug build, whose `sayso` fetches the model. The hub's own cache is left out, so that it has one place.
need_test_speech() {
  need_packages flite espeak-ng speech-dispatcher speech-dispatcher-espeak-ng speech-dispatcher-audio-plugins \
    pulseaudio pulseaudio-utils libasound2-plugins sox
  local download=(env SAYSO_HOME="$tools/speech" HF_HUB_CACHE="$tools/speech" "$target/debug/sayso" voice download "$1" --yes)
  # Each try goes on where the last one broke off.
  "${download[@]}" >&2 || "${download[@]}" >&2 || "${download[@]}" >&2
}

# Three neural voices, which sound more like people than flite's and espeak-ng's.
need_piper() {
  local folder=$tools/piper voice file
  if [[ ! -e $folder/$PIPER_VERSION ]]; then
    python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
    need_packages curl ca-certificates
    say "Installing piper-tts $PIPER_VERSION and three voices into $folder"
    python3 -m venv --clear "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check "piper-tts==$PIPER_VERSION"
    for voice in en_US-ljspeech-medium en_US-john-medium en_GB-cori-high; do
      for file in "$voice.onnx" "$voice.onnx.json"; do
        download --output "$folder/$file" "https://huggingface.co/rhasspy/piper-voices/resolve/main/en/${voice//-//}/$file"
      done
    done
    touch "$folder/$PIPER_VERSION"
  fi
}

# Every debug build names the same packages and targets: another choice would change the features of the
# dependencies, and compile many of them again.
build_for_tests() { cargo build --locked --workspace --all-targets "$@"; }
