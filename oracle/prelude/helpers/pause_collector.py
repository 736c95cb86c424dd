def pause_collector():
    import atexit
    import gc
    import warnings

    atexit.register(gc.unfreeze)
    warnings.simplefilter("ignore")  # showing one imports modules, which leaves garbage
    gc.collect()
    gc.disable()
    gc.freeze()
