#!/bin/bash
# Installs what objfuzz needs, saying so first. It is shell because the machine may have no Python.
#
#   setup.sh python               prints the path of the oracle's Python
#   setup.sh packages [NAME...]   installs the Debian packages of the build, and those named
#   setup.sh tools NAME SPEC...   prints the folder of programs of a conda environment that has these too
#   setup.sh cpython VERSION      prints the path of that CPython from conda-forge, for --oracle
#   setup.sh doctor               reports what is missing, and installs nothing
set -u

readonly ORACLE_VERSION=3.14.8
readonly CONDA_SPECS=("python=$ORACLE_VERSION=*_cp314" rich)
readonly BUILD_PACKAGES=(
    clang lld llvm libclang-rt-dev libstdc++-12-dev ninja-build afl++
    libgmp-dev libmimalloc-dev libjansson-dev
)
# shellcheck disable=SC2016 # it is for the user's shell to expand
readonly GET_MICROMAMBA='"${SHELL}" <(curl -L micro.mamba.pm/install.sh)'

readonly HARNESS=${0%/*}
if [[ ${XDG_CACHE_HOME-} == /* ]]; then
    readonly CACHE=$XDG_CACHE_HOME/objfuzz
else
    readonly CACHE=~/.cache/objfuzz
fi
readonly ORACLE_PREFIX=$CACHE/python-$ORACLE_VERSION

say() {
    printf 'objfuzz: %s\n' "${*//[[:cntrl:]]/?}" >&2
}

fail() {
    say "$@"
    exit 2
}

# Debian's packages

missing_packages() {
    local installed package
    # shellcheck disable=SC2016 # dpkg-query expands these
    installed=$(dpkg-query --show --showformat='${Package}:${db:Status-Status}\n' "$@" 2>/dev/null)
    for package; do
        [[ $'\n'$installed$'\n' == *$'\n'"$package:installed"$'\n'* ]] || printf '%s ' "$package"
    done
}

apt_command() {
    local sudo='sudo '
    ((EUID == 0)) && sudo=
    printf '%sapt-get update && %sapt-get install -y --no-install-recommends %s' "$sudo" "$sudo" "$*"
}

# Elsewhere packages have other names, and the build shows what it lacks.
is_debian() {
    command -v dpkg-query >/dev/null
}

ensure_packages() {
    is_debian || return 0
    local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600)
    read -ra missing <<<"$(missing_packages "${BUILD_PACKAGES[@]}" "$@")"
    ((${#missing[@]})) || return 0
    if ((EUID != 0)); then
        sudo -n true 2>/dev/null || fail "Debian packages are missing; run: $(apt_command "${missing[@]}")"
        apt=(sudo -n "${apt[@]}")
    fi
    say "installing Debian packages: ${missing[*]}"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${apt[@]}" update >&2 </dev/null
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null ||
        fail "could not install the packages; run: $(apt_command "${missing[@]}")"
}

# Conda environments. One is whole only once its stamp, written last, lists what was asked for.

find_conda() {
    local name
    for name in micromamba mamba conda "${MAMBA_EXE-}" "${CONDA_EXE-}" ~/.local/bin/micromamba; do
        command -v -- "$name" && return
    done
}

is_whole() {
    local prefix=$1
    shift
    [[ -x $prefix/bin/python && -f $prefix/objfuzz-stamp && $(<"$prefix/objfuzz-stamp") == "$*" ]]
}

ensure_environment() {
    local prefix=$1 conda lock log
    shift
    is_whole "$prefix" "$@" && return
    conda=$(find_conda) ||
        fail "micromamba, mamba or conda is needed to install $*; run: $GET_MICROMAMBA"
    if ! mkdir -p -- "$CACHE" 2>/dev/null || [[ ! -w $CACHE ]]; then
        fail "cannot write to $CACHE; set XDG_CACHE_HOME to a folder that you can write to"
    fi
    exec {lock}<"$CACHE"
    if ! flock --nonblock "$lock"; then
        say "waiting for another objfuzz to finish installing"
        flock "$lock"
    fi
    if ! is_whole "$prefix" "$@"; then
        say "installing $* from conda-forge into $prefix"
        rm -rf -- "$prefix/objfuzz-stamp" "$prefix"
        # With --quiet, micromamba would not say why it failed.
        if ! log=$("$conda" create --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" \
            2>&1 </dev/null); then
            [[ -z $log ]] || tail -n 15 <<<"$log" >&2
            fail "${conda##*/} could not install $*"
        fi
        printf '%s\n' "$*" >"$prefix/objfuzz-stamp" || fail "cannot write to $prefix"
    fi
    exec {lock}<&-
}

# The oracle

# Succeeds if this Python will do, and else prints why not.
probe_python() {
    local answer
    answer=$("$1" -E -P "$HARNESS/installation.py" "$ORACLE_VERSION" 2>/dev/null </dev/null)
    [[ $answer == ok ]] && return
    [[ $answer == "it "* ]] || answer="it does not run as CPython $ORACLE_VERSION"
    printf '%s\n' "$answer"
    return 1
}

# Prints the Python to use, if there is one already; with OBJFUZZ_PYTHON, why that one will not do.
find_python() {
    local name
    if [[ -n ${OBJFUZZ_PYTHON-} ]]; then
        probe_python "$OBJFUZZ_PYTHON" && command -v -- "$OBJFUZZ_PYTHON"
        return
    fi
    if is_whole "$ORACLE_PREFIX" "${CONDA_SPECS[@]}"; then
        printf '%s\n' "$ORACLE_PREFIX/bin/python"
        return
    fi
    for name in "python${ORACLE_VERSION%.*}" python3 python; do
        probe_python "$name" >/dev/null && command -v "$name" && return
    done
}

ensure_python() {
    local found
    if found=$(find_python); then
        printf '%s\n' "$found"
    elif [[ -n ${OBJFUZZ_PYTHON-} ]]; then
        fail "cannot use OBJFUZZ_PYTHON=$OBJFUZZ_PYTHON: $found"
    else
        ensure_environment "$ORACLE_PREFIX" "${CONDA_SPECS[@]}"
        printf '%s\n' "$ORACLE_PREFIX/bin/python"
    fi
}

ensure_tools() {
    local prefix=$CACHE/$1
    shift
    ensure_environment "$prefix" "${CONDA_SPECS[@]}" "$@"
    printf '%s\n' "$prefix/bin"
}

ensure_cpython() {
    [[ ${1-} =~ ^3\.([0-9]+)(\.[0-9]+)?$ ]] || fail "name a version of CPython, such as 3.14.0"
    local prefix=$CACHE/cpython-$1
    ensure_environment "$prefix" "python=$1=*_cp3${BASH_REMATCH[1]}"
    printf '%s\n' "$prefix/bin/python"
}

# objfuzz doctor

report_packages() {
    local missing
    if ! is_debian; then
        echo "unknown  this is not Debian; install your system's equivalents of: ${BUILD_PACKAGES[*]}"
        return
    fi
    read -ra missing <<<"$(missing_packages "${BUILD_PACKAGES[@]}")"
    if ((${#missing[@]} == 0)); then
        echo "ok       Debian packages: ${BUILD_PACKAGES[*]}"
        return
    fi
    echo "missing  Debian packages: ${missing[*]}"
    echo "         run: $(apt_command "${missing[@]}")"
    return 1
}

report_python() {
    local found conda
    if found=$(find_python); then
        echo "ok       CPython $ORACLE_VERSION: $found"
        return
    fi
    echo "missing  CPython $ORACLE_VERSION with its headers, its shared library and rich"
    if [[ -n ${OBJFUZZ_PYTHON-} ]]; then
        echo "         cannot use OBJFUZZ_PYTHON=${OBJFUZZ_PYTHON//[[:cntrl:]]/?}: $found"
    elif conda=$(find_conda); then
        printf '         run: %q python\n' "$HARNESS/setup.sh"
        echo "         (it installs them from conda-forge with ${conda##*/}, as any other command would)"
    else
        echo "missing  micromamba, mamba or conda, to install it with"
        echo "         run: $GET_MICROMAMBA"
    fi
    return 1
}

doctor() {
    case ${1-} in
    -h | --help)
        printf '%s\n\n' "usage: objfuzz doctor [-h]" \
            "Say what is missing and the command that installs it. Exit status 2 if anything is."
        printf '%s\n' "example:" "  objfuzz doctor"
        return
        ;;
    ?*) fail "doctor takes no arguments, but got: $*" ;;
    esac
    local status=0
    report_packages || status=2
    report_python || status=2
    return "$status"
}

action=${1-}
shift
case $action in
python) ensure_python ;;
packages) ensure_packages "$@" ;;
tools) ensure_tools "$@" ;;
cpython) ensure_cpython "$@" ;;
doctor) doctor "$@" ;;
*) fail "usage: setup.sh python | packages [NAME...] | tools NAME SPEC... | cpython VERSION | doctor" ;;
esac
