def countercase_switch():
    import io
    with io.open("SELECTION_FILE") as selection:
        chosen = int(selection.read())
    is_open, seen = [chosen < 0] * COUNT, [False] * COUNT
    if chosen >= 0:
        is_open[chosen] = True
        return is_open, lambda number, differs: True
    log = io.open("REACH_FILE", "wb", 0)

    def ask(number, differs):
        # Comparing two arrays gives an array.
        differs = differs is not False
        if differs or not seen[number]:
            log.write(b"%d %d\n" % (number, differs))
            seen[number], is_open[number] = True, not differs
        return False
    return is_open, ask
countercase_open, countercase_ask = countercase_switch()
