#!/bin/bash
# The last step of `ninja install`: copies this libobjrt.a, its header and a pkg-config file to $DESTDIR$PREFIX.
set -euo pipefail

prefix=${PREFIX:-/usr/local}
if [[ $prefix != /* ]]; then
    echo "objfuzz: PREFIX must be an absolute path, but is $prefix" >&2
    exit 2
fi
destination=${DESTDIR-}$prefix

describe_library() {
    cat <<END
prefix=$(printf '%s\n' "$prefix" | sed 's/[[:space:]"#'\''\\]/\\&/g')
includedir=\${prefix}/include
libdir=\${prefix}/lib

Name: objrt
Description: Python's object model as a C library
Version: $(./objfuzz --version | sed -n 's/^objfuzz //p')
Cflags: -I\${includedir}
Libs: -L\${libdir} -lobjrt -lgmp -lstdc++ -lm
END
}

install -D -m 644 -t "$destination/lib" -- "$1"
install -D -m 644 -t "$destination/include" -- runtime/include/*.h
describe_library | install -D -m 644 -- /dev/stdin "$destination/lib/pkgconfig/objrt.pc"
echo "objfuzz: installed libobjrt in $destination"
