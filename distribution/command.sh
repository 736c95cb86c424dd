#!/bin/bash
# The `objfuzz` command of a wheel. Installers put it in PREFIX/bin, and the tree in PREFIX/share/objfuzz.
command=$0
[[ -L $command || $command != */* ]] && command=$(readlink -f -- "$command")
[[ $0 == /* ]] && OBJFUZZ_COMMAND=$0 || OBJFUZZ_COMMAND=$PWD/${0#./}
export OBJFUZZ_COMMAND
exec "${command%/*}/../share/objfuzz/objfuzz" "$@"
