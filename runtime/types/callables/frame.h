/* Frames. A running one lives on the C stack. It gets an object only when a traceback refers to it, and that
 * object takes over its references if it outlives the call. */
#ifndef OBJ_FRAME_H
#define OBJ_FRAME_H

#include "core/core.h"

typedef struct ObjFrameObject {
    ObjVar head;  /* the size is the number of locals */
    bool running; /* while true it is untracked and all the fields below are NULL */
    ObjRef back;
    ObjRef function;
    ObjRef names;
    ObjRef locals[];
} ObjFrameObject;

typedef struct ObjTraceback {
    Obj head;
    ObjRef next;
    ObjRef frame;
    int line;
} ObjTraceback;

extern ObjType obj_frame_type, obj_traceback_type;

/* The object of a running frame, made on first use. */
Obj *obj_frame_object(ObjFrame *frame);
/* Ends a frame that has an object. True if the object lives on and has taken the frame's references. */
bool obj_frame_hand_over(ObjFrame *frame);

#endif
