def pause_collector(gc=__import__("gc")):
    gc.collect()
    gc.disable()
    gc.freeze()
