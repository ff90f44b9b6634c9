/* Quantised inputs, for the operators. A source may be given a vec2 parameter whose name is this
 * prefix and then that of an int32 input, which may be a stage. The kernel then sees that input as
 * float32, however it reads it: each integer less the first component, times the second. */
#ifndef FK_LINK_QUANTISATION_H
#define FK_LINK_QUANTISATION_H

#define QUANTISATION_PREFIX "fk_quantisation_"

#endif
