#!/bin/bash
# Installs what objfuzz needs, saying so first. It is shell because the machine may have no Python.
# The launcher reads it as a library, and on a warm start nothing in it starts a process.
#
#   setup.sh python                     prints the path of the oracle's Python
#   setup.sh packages [NAME...]         installs the Debian packages of the build, and those named
#   setup.sh environment NAME SPEC...   prints the folder of programs of a conda environment that has these
#   setup.sh tools NAME SPEC...         the same, for one that has the oracle's Python and libraries too
#   setup.sh cpython VERSION            prints the path of that CPython, such as 3.14.0 or 3.14.7t
set -u

readonly ORACLE_VERSION=3.14.8
readonly CONDA_SPECS=("python=$ORACLE_VERSION=*_cp314" rich jinja2 cattrs)
readonly BUILD_PACKAGES=(
    clang lld llvm libclang-rt-dev libstdc++-12-dev ninja-build afl++
    libgmp-dev libmimalloc-dev libjansson-dev libseccomp-dev
)
# shellcheck disable=SC2016 # it is for the user's shell to expand
readonly GET_MICROMAMBA='"${SHELL}" <(curl -L micro.mamba.pm/install.sh)'

readonly HARNESS=${BASH_SOURCE[0]%/*}
if [[ ${XDG_CACHE_HOME-} == /* ]]; then
    readonly CACHE=$XDG_CACHE_HOME/objfuzz
else
    readonly CACHE=~/.cache/objfuzz
fi
readonly ORACLE_PREFIX=$CACHE/python-$ORACLE_VERSION

failure_status=2

say() {
    printf 'objfuzz: %s\n' "${*//[[:cntrl:]]/?}" >&2
}

fail() {
    say "$@"
    exit "$failure_status"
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

# Conda environments. `objfuzz-stamp` says that one was made to the end, and `objfuzz-specs` what it has now.
# It gains packages in place, since campaigns may be running from it.

find_conda() {
    local name
    for name in micromamba mamba conda "${MAMBA_EXE-}" "${CONDA_EXE-}" ~/.local/bin/micromamba; do
        command -v -- "$name" && return
    done
}

is_made() {
    [[ -d $1/bin && -f $1/objfuzz-stamp ]]
}

has_specs() {
    local prefix=$1 present spec
    shift
    is_made "$prefix" && [[ -f $prefix/objfuzz-specs ]] && read -r present <"$prefix/objfuzz-specs" || return
    for spec; do
        [[ " $present " == *" $spec "* ]] || return
    done
}

# The caller declares `lock`, and closes that descriptor when it is done.
lock_cache() {
    if ! mkdir -p -- "$CACHE" 2>/dev/null || [[ ! -w $CACHE ]]; then
        fail "cannot write to $CACHE; set XDG_CACHE_HOME to a folder that you can write to"
    fi
    exec {lock}<"$CACHE"
    if ! flock --nonblock "$lock"; then
        say "waiting for another objfuzz to finish installing"
        flock "$lock"
    fi
}

install_specs() {
    local conda=$1 prefix=$2 verb=install log
    shift 2
    say "installing $* from conda-forge into $prefix"
    if ! is_made "$prefix"; then
        verb=create
        rm -rf -- "$prefix/objfuzz-stamp" "$prefix"
    fi
    # With --quiet, micromamba would not say why it failed.
    if ! log=$("$conda" "$verb" --yes --prefix "$prefix" --override-channels --channel conda-forge "$@" \
        2>&1 </dev/null); then
        [[ -z $log ]] || tail -n 15 <<<"$log" >&2
        fail "${conda##*/} could not install $*"
    fi
    if ! { : >>"$prefix/objfuzz-stamp" && printf '%s\n' "$*" >"$prefix/objfuzz-specs"; }; then
        fail "cannot write to $prefix"
    fi
}

ensure_environment() {
    local conda lock
    has_specs "$@" && return
    conda=$(find_conda) ||
        fail "micromamba, mamba or conda is needed to install ${*:2}; run: $GET_MICROMAMBA"
    lock_cache
    has_specs "$@" || install_specs "$conda" "$@"
    exec {lock}<&-
}

print_environment() {
    [[ $# -ge 2 && $1 =~ ^[[:alnum:]][[:alnum:]._-]*$ ]] || fail "name an environment, and then its packages"
    ensure_environment "$CACHE/$1" "${@:2}"
    printf '%s\n' "$CACHE/$1/bin"
}

print_cpython() {
    [[ ${1-} =~ ^(3\.([0-9]+)(\.[0-9]+)?)(t?)$ ]] || fail "name a version of CPython, such as 3.14.0"
    local prefix=$CACHE/cpython-$1
    ensure_environment "$prefix" "python=${BASH_REMATCH[1]}=*_cp3${BASH_REMATCH[2]}${BASH_REMATCH[4]}"
    printf '%s\n' "$prefix/bin/python"
}

# The oracle

# Succeeds if this Python will do, and else prints why not.
probe_python() {
    local answer
    answer=$("$1" -E -P "$HARNESS/system/installation.py" "$ORACLE_VERSION" 2>/dev/null </dev/null)
    [[ $answer == ok ]] && return
    [[ $answer == "it "* ]] || answer="it does not run as CPython $ORACLE_VERSION"
    printf '%s\n' "$answer"
    return 1
}

# Sets `python` if there is one to use as it is; with OBJFUZZ_PYTHON, else `refusal` to why that will not do.
find_python() {
    local name
    if [[ -n ${OBJFUZZ_PYTHON-} ]]; then
        refusal=$(probe_python "$OBJFUZZ_PYTHON") && python=$(command -v -- "$OBJFUZZ_PYTHON")
    elif is_made "$ORACLE_PREFIX"; then
        has_specs "$ORACLE_PREFIX" "${CONDA_SPECS[@]}" && python=$ORACLE_PREFIX/bin/python
    else
        for name in "python${ORACLE_VERSION%.*}" python3 python; do
            probe_python "$name" >/dev/null && python=$(command -v "$name") && return
        done
    fi
}

# Python and the loader split their search paths at colons, and neither can escape one.
refuse_colons() {
    local folder=$HARNESS
    [[ $folder == /* ]] || folder=$PWD/$folder
    [[ $folder != *:* ]] || fail "cannot run from ${folder%/*}: its path holds a colon; move or rename it"
    [[ $CACHE != *:* ]] || fail "cannot use $CACHE: its path holds a colon; set XDG_CACHE_HOME to another"
}

# Sets `python`.
ensure_python() {
    refuse_colons
    find_python && return
    [[ -z ${OBJFUZZ_PYTHON-} ]] || fail "cannot use OBJFUZZ_PYTHON=$OBJFUZZ_PYTHON: $refusal"
    ensure_environment "$ORACLE_PREFIX" "${CONDA_SPECS[@]}"
    python=$ORACLE_PREFIX/bin/python
}

# Address randomization. With vm.mmap_rnd_bits above 28, as on Ubuntu 24.04, the sanitizers of clang before 18
# crash at random. Only root can read that setting, but it shows in where programs are loaded on x86-64.

# Takes files like /proc/PID/maps.
is_widely_randomized() {
    local maps lines line start
    for maps; do
        mapfile -t lines 2>/dev/null <"$maps" || continue
        for line in "${lines[@]}"; do
            start=$((16#${line%%-*}))
            [[ $line == *' /'* ]] && ((start > 0x570000000000 && start < 0x7e0000000000)) && return
        done
    done
    return 1
}

# Replaces this process. A container may forbid turning randomization off, and then it stays on.
exec_for_sanitizers() {
    if [[ $HOSTTYPE == x86_64 ]] && is_widely_randomized "/proc/$$/maps" "/proc/$PPID/maps" &&
        setarch -R true 2>/dev/null; then
        exec setarch -R "$@"
    fi
    exec "$@"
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
    local conda
    if find_python; then
        echo "ok       CPython $ORACLE_VERSION: $python"
        return
    fi
    echo "missing  CPython $ORACLE_VERSION with its headers, its shared library, and: ${CONDA_SPECS[*]:1}"
    if [[ -n ${OBJFUZZ_PYTHON-} ]]; then
        echo "         cannot use OBJFUZZ_PYTHON=${OBJFUZZ_PYTHON//[[:cntrl:]]/?}: $refusal"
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

main() {
    local action=${1-}
    shift
    case $action in
    python) ensure_python && printf '%s\n' "$python" ;;
    packages) ensure_packages "$@" ;;
    environment) print_environment "$@" ;;
    tools) print_environment "${1-}" "${CONDA_SPECS[@]}" "${@:2}" ;;
    cpython) print_cpython "$@" ;;
    *) fail "usage: setup.sh python | packages [NAME...] | environment|tools NAME SPEC... | cpython VERSION" ;;
    esac
}

if [[ ${BASH_SOURCE[0]} == "$0" ]]; then
    main "$@"
fi
