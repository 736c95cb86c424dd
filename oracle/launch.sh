#!/bin/sh
# Runs the extension module beside this copy of the script, in the Python that NAME.python links to.
# The module is preloaded before the sanitizers' runtime, so that its options and callbacks are the ones found.
here=$(dirname "$0")
module=$(basename "$0" | tr - _)
python=$(readlink "$0.python")
option=$(cat "$here/python-options") # one word, or none
export PYTHONMALLOC=debug PYTHONHASHSEED=0 PYTHONPATH="$here" ASAN_OPTIONS="verify_asan_link_order=0:${ASAN_OPTIONS-}"
# LD_PRELOAD cannot hold a path with a space or a colon, but a bare name is looked up.
export LD_LIBRARY_PATH="$here${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
LD_PRELOAD="$module.so $(cat "$here/sanitizer-runtime")" exec "$python" -S -P -B -X utf8 ${option:+"$option"} -c "import $module" "$0" "$@"
