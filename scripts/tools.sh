# shellcheck shell=bash
# Installs development tools, once, for the scripts that source this.

tools=${XDG_CACHE_HOME:-$HOME/.cache}/neroli/tools

# Debian packages.
install_packages() {
  [[ $(dpkg-query --show --showformat='${db:Status-Status}\n' "$@" 2>&1 | sort -u) == installed ]] && return
  local as_root=()
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null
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
