# A reference of any subclass gives back its live referent.
# language: weakref, ref
import weakref
class Labelled(weakref.ref):
    __slots__ = ("label",)
class Parcel:
    pass
def lost(ref):
    print("lost", ref.label, ref())
parcel = Parcel()
link = Labelled(parcel, lost)
link.label = "fragile"
print(link() is parcel, link == weakref.ref(parcel), link.__callback__ is lost)
