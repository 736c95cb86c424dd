# A bound method's __getattribute__ refuses a name that is no str.
import types
getattr(type(getattr(None, '__getattribute__')), '__call__')(getattr(types.MethodType({}.__setitem__, 0), '__getattribute__'), 9007199254740992.0)
