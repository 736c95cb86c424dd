#!/bin/sh
# Prints the path of one of clang's runtime libraries, such as asan.so or fuzzer.a.
# Its name holds the processor's, unless the toolchain has a folder for each target.
for name in "libclang_rt.$1" "libclang_rt.${1%.*}-$(uname -m).${1##*.}"; do
    path=$(clang -print-file-name="$name")
    if [ -f "$path" ]; then
        printf '%s\n' "$path"
        exit
    fi
done
echo "objfuzz: clang lacks its library libclang_rt.$1; install compiler-rt" >&2
exit 2
