def pause_collector(gc=__import__("gc"), warnings=__import__("warnings")):
    warnings.simplefilter("ignore")  # showing one imports modules, which leaves garbage
    gc.collect()
    gc.disable()
    gc.freeze()
