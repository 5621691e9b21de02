// QProcess starts a child with clone(CLONE_VM | CLONE_VFORK). ThreadSanitizer takes any clone() for a fork,
// and corrupts its own state where the memory is shared. So under it, such a child gets a copy.

#include <linux/sched.h>

extern "C" int __interceptor_clone(int (*run)(void*), void* stack, int flags, void* argument, int* parent,
                                   void* storage, int* child);

extern "C" int clone(int (*run)(void*), void* stack, int flags, void* argument, int* parent, void* storage,
                     int* child) {
    const int copying = (flags & CLONE_VFORK) != 0 ? flags & ~(CLONE_VM | CLONE_VFORK) : flags;
    return __interceptor_clone(run, stack, copying, argument, parent, storage, child);
}
