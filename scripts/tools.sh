# shellcheck shell=bash
# What the scripts share: tools, which are installed once, and builds. Source it in the repository's root.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/neroli/tools

# Debian packages.
install_packages() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>&1 | sort -u) == installed ]] && return
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

install_browsers() {
  command -v "${CHROMIUM:-chromium}" >/dev/null || install_packages chromium
  command -v "${FIREFOX:-firefox-esr}" >/dev/null || install_packages firefox-esr
}

# Python packages, in an environment that goes first on the PATH.
install_python_tools() {
  [[ -x $tools/python/bin/pip ]] || python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check "$@"
  export PATH=$tools/python/bin:$PATH
}

# Puts first on the PATH a Rust that can build for the given target: rustup's if it has it, else conda-forge's.
use_rust_for() {
  [[ -d $(rustc --print target-libdir --target "$1") ]] && return
  local version=1.94.0
  if [[ ! -d $tools/rust/lib/rustlib/$1 ]]; then
    local action=create
    [[ -d $tools/rust/conda-meta ]] && action=install
    micromamba "$action" --quiet --yes --prefix "$tools/rust" --channel conda-forge "rust=$version" "rust-std-$1=$version"
  fi
  export PATH=$tools/rust/bin:$PATH
}

# Installs the standard library's sources for the Rust that is in use.
install_rust_sources() {
  local sysroot version
  sysroot=$(rustc --print sysroot)
  [[ -d $sysroot/lib/rustlib/src/rust/library ]] && return
  if [[ -d $sysroot/conda-meta ]]; then
    version=$(rustc --version | cut -d ' ' -f 2)
    micromamba install --quiet --yes --prefix "$sysroot" --channel conda-forge "rust-src=$version"
  else
    rustup component add rust-src
  fi
}

# Keeps the Python binding's build the same in every Python environment.
export PYO3_NO_PYTHON=1 PYO3_BUILD_EXTENSION_MODULE=1

# The one build that all checks share. A single package would get other features, and so be compiled again.
build_workspace() {
  cargo build --locked --workspace --lib --bins --examples --tests --message-format "${MESSAGE_FORMAT:-human}"
}

# Builds the program for a check, unless NEROLI_PROGRAM names one.
use_program() {
  [[ -n ${NEROLI_PROGRAM:-} ]] || build_workspace
  export NEROLI_PROGRAM=${NEROLI_PROGRAM:-$PWD/target/debug/neroli}
}

# Gives the fuzzers, which are outside the workspace, the same versions of its dependencies.
lock_fuzzers() {
  [[ fuzz/Cargo.lock -nt Cargo.lock ]] || cp Cargo.lock fuzz/
}

# usage: code_blocks LANGUAGE PAGE
code_blocks() {
  sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/{/^\`\`\`/!p}" "$2"
}

# Prints the Rust examples of docs/library.md as one program.
rust_example() {
  echo "fn main() -> Result<(), Box<dyn std::error::Error>> {"
  code_blocks rust docs/library.md
  echo "Ok(()) }"
}
