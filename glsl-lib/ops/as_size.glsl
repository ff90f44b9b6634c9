// A number that follows from the shapes. Like their sizes, it is a uniform in a shared program.
#define AS_SIZE(number) ((number) + 0 * dim_out(0))
