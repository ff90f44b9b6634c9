// Given a short loop of known length, a compiler unrolls it and fetches for all its trips at once.
// On a device that HAS_FEW_REGISTERS that spills, so there KEPT hides the length.
uniform int no_trips; // zero

#if HAS_FEW_REGISTERS
#define KEPT(trips) ((trips) - clamp(no_trips, 0, 1))
#else
#define KEPT(trips) (trips)
#endif
