def pause_collector():
    import atexit
    import gc
    import warnings

    atexit.register(gc.unfreeze)
    warnings.simplefilter("ignore")  # showing one imports modules, which leaves garbage
    repr([None])  # CPython makes its list of reprs in progress on first use
    gc.collect()
    gc.disable()
    gc.freeze()
