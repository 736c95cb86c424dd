#!/bin/sh
# Runs the extension module beside this copy of the script, in the Python that NAME.python links to.
# The module is preloaded before the sanitizers' runtime, so that its options and callbacks are the ones found.
here=$(dirname "$0")
module=$(basename "$0" | tr - _)
python=$(readlink "$0.python")
option=$(cat "$here/python-options") # one word, or none
runtime=$(cat "$here/sanitizer-runtime")
export PYTHONMALLOC=debug PYTHONHASHSEED=0 PYTHONPATH="$here"
defaults=verify_asan_link_order=0
if [ -z "$runtime" ]; then
    # This Python has ASan in it, whose defaults hide those of fuzzers/execute/sanitizers.c.
    PYTHONMALLOC=malloc
    defaults=$defaults:detect_leaks=0:allocator_may_return_null=1:abort_on_error=1:handle_abort=1:handle_sigill=1
    defaults=$defaults:quarantine_size_mb=16:detect_stack_use_after_return=0
fi
export ASAN_OPTIONS="$defaults:${ASAN_OPTIONS-}"
# LD_PRELOAD cannot hold a path with a space or a colon, but a bare name is looked up.
export LD_LIBRARY_PATH="$here${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
LD_PRELOAD="$module.so $runtime" exec "$python" -S -P -B -X utf8 ${option:+"$option"} -c "import $module" "$0" "$@"
