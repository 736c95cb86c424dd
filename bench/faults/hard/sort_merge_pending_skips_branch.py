def turn(place, mask, arrivals={}):
    arrival = arrivals[place] = arrivals.get(place, -1) + 1
    return arrival < 32 and mask >> arrival & 1


class K0:
    def __gt__(self, other):
        if turn(0, 0x4):
            return NotImplemented

    def __lt__(self, other): ...


r0 = [K0()]
r0.extend([0, 1e999])
r0.sort()
r0.extend(range(300))
r0.sort()
